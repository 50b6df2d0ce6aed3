# The one list of stacks, emitters and tiers. The CLI, tox and CI all read it. See docs/matrix.md.
format: 1

tiers:
  quick: [airflow2.11-ol2.11-*, airflow3.4-ol2.20-*, dagster1.13-*]
  nightly: ["*"]

emitters:
  official:
    airflow:
      entities: datahub_airflow_plugin.entities
      preload:
        - datahub.api.entities.dataprocess.dataprocess_instance
        - datahub.ingestion.graph.client
        - datahub.sql_parsing.sqlglot_lineage
    dagster:
      sensor: datahub_dagster_plugin.sensors.datahub_sensors:make_datahub_sensor
      config: datahub_dagster_plugin.client.dagster_generator:DatahubDagsterSourceConfig
      lineage: datahub_dagster_plugin.client.dagster_generator:DatasetLineage
      dataset_urn: datahub.metadata.urns:DatasetUrn
  lite:
    airflow:
      entities: datahub_airflow_plugin_lite.entities
      settings:
        # Lite gives up on facets after 5 s, which a busy machine could reach. A case's deadline comes first.
        openlineage_timeout_sec: 3600

stacks:
  airflow2.9-ol1.7:
    orchestrator: airflow
    python: "3.11"
    as_of: 2024-05-07
    packages:
      - apache-airflow==2.9.1
      - apache-airflow-providers-openlineage==1.7.0
      - &amazon apache-airflow-providers-amazon
      - &postgres apache-airflow-providers-postgres
      - &sqlite apache-airflow-providers-sqlite
    emitters:
      # Below provider 1.8.0 it imports only with this extra, and then uses the legacy extractors.
      official: acryl-datahub-airflow-plugin[airflow2]==1.6.0
      lite: &lite datahub-airflow-plugin-lite==0.1.3

  airflow2.11-ol2.11:
    orchestrator: airflow
    python: "3.11"
    as_of: 2026-03-16
    packages: [apache-airflow==2.11.2, apache-airflow-providers-openlineage==2.11.0, *amazon, *postgres, *sqlite]
    emitters:
      official: acryl-datahub-airflow-plugin==1.6.0
      lite: *lite

  airflow3.1-ol2.11:
    orchestrator: airflow
    python: "3.11"
    as_of: 2026-03-12
    packages: [apache-airflow==3.1.8, apache-airflow-providers-openlineage==2.11.0, *amazon, *postgres, *sqlite]
    emitters:
      official: &official3 acryl-datahub-airflow-plugin==1.7.0.17
      lite: *lite

  airflow3.4-ol2.20:
    orchestrator: airflow
    python: "3.11"
    as_of: 2027-01-01
    packages: [apache-airflow==3.4.1, apache-airflow-providers-openlineage==2.20.2, *amazon, *postgres, *sqlite]
    emitters:
      official: *official3
      lite: *lite

  dagster1.9:
    orchestrator: dagster
    python: "3.11"
    packages: [dagster==1.9.13]
    emitters:
      # The plugin needs Dagster 1.10 from its release 1.0.0 on.
      official: acryl-datahub-dagster-plugin==0.15.0.5

  dagster1.13:
    orchestrator: dagster
    python: "3.11"
    # The plugin depends on dagit, which stops at this version.
    packages: [dagster==1.13.27]
    emitters:
      official: acryl-datahub-dagster-plugin==1.7.0.17
