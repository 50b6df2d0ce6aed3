"""Apache Airflow, whose emitters are listener plugins."""

from collections.abc import Mapping
from pathlib import Path

from urnproof.producers import airflow_project
from urnproof.producers.interface import Api, Producer, Setting, as_options
from urnproof.producers.project import Project

# Keys of `[datahub]` that some release of some plugin reads. One configuration may serve several of them.
_KNOWN_SETTINGS = frozenset(
    """
    athena_include_result_location bigquery_temp_table_dataset_prefix capture_airflow_assets
    capture_bigquery_temp_datasets capture_executions capture_ol_file_datasets capture_ownership_as_group
    capture_ownership_info capture_tags_info cluster connection_naming dag_filter_str datajob_url_link
    dataset_env dataset_naming dataset_pattern debug_emitter disable_openlineage_plugin emit_mode
    emitted_by_tag enable_datajob_lineage enable_extractors enable_multi_statement_sql_parsing
    enable_openlineage_facets enabled extract_athena_operator extract_bigquery_insert_job_operator
    extract_teradata_operator graceful_exceptions materialize_iolets normalize_object_storage_urns
    patch_snowflake_schema patch_sql_parser platform_instance render_templates retries s3_extension
    path_specs soft_delete_removed supplement_with_sql_parser urnproof_enabled
    """.split()  # noqa: SIM905
)
_WITH_OURS = "with urnproof-emitters, under [datahub],"


class AirflowApi(Api, frozen=True, kw_only=True):
    # The module that has the emitter's `Dataset` and `Urn`.
    entities: str | None = None
    # Libraries to import once, before forking, so that each case need not.
    preload: list[str] = []
    # It takes no column lineage from OpenLineage's facets, so it loses none where a table's schema is
    # unknown.
    ignores_column_facets: bool = False

    @property
    def package(self) -> str | None:
        return self.entities and self.entities.partition(".")[0]


class Airflow(Producer):
    name = "airflow"
    title = "Airflow"
    api = AirflowApi
    distribution = "apache-airflow"
    stack_name_parts = {"apache-airflow-providers-openlineage": "-ol"}
    loads_installed_plugins = True
    superseded = frozenset(["openlineage-airflow"])
    example_files = ("*/example_dags/*",)
    preventions = {
        r"bucket '.*' dropped": "use DataHub's plugin 1.7, with normalize_object_storage_urns = true",
        r"\bcase\b": f"{_WITH_OURS} set `lower_case` for that server in connection_naming",
        r"instance '.*'": f"{_WITH_OURS} set `platform_instance` for that server in connection_naming",
        r"'_' -> '\.'": f"{_WITH_OURS} set s3_extension = underscore",
        r"'\.' -> '_'": f"{_WITH_OURS} set s3_extension = keep",
    }
    reserved_variables = ("AIRFLOW_HOME", "AIRFLOW_CONFIG")
    read_after_fork = ("AIRFLOW_VAR_", "DATAHUB_AIRFLOW_PLUGIN_")
    real_process_loads_emitter = True
    runs_user_pipelines = True
    has_deadline_per_pipeline = True
    tolerated_settings = _KNOWN_SETTINGS
    example = Path(__file__).with_name("airflow_example.py.txt").read_text(encoding="utf-8")

    def place_of(self, settings: Mapping[str, Setting]) -> tuple[str, str]:
        variables = " and ".join(f"AIRFLOW__DATAHUB__{key.upper()}" for key in settings)
        where = f"under [datahub] in airflow.cfg, or as {variables}, wherever tasks run"
        return where, "\n".join(["[datahub]", *as_options(settings)])

    def shapes_database(self, distribution: str) -> bool:
        # Providers bring tables of their own.
        return distribution.startswith("apache-airflow")

    def is_released_together(self, distribution: str) -> bool:
        return distribution in ("apache-airflow-core", "apache-airflow-task-sdk")

    def is_tied_to_major_release(self, distribution: str) -> bool:
        return distribution.startswith("apache-airflow-providers-") or distribution == "astronomer-cosmos"

    def discover(self, root: Path) -> Project | None:
        return airflow_project.discover(root)

    def plugins_beside(self, source: Path) -> Path | None:
        dags = next(
            (folder for folder in (source.resolve(), *source.resolve().parents) if folder.name == "dags"),
            None,
        )
        return dags.with_name("plugins") if dags and dags.with_name("plugins").is_dir() else None


PRODUCER = Airflow()
