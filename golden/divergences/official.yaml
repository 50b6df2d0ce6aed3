format: 1
divergences:
- cause: provider-2.20
  reason: Official 1.6 calls the provider's extractor manager in a way that provider 2.20 no longer accepts. Every
    task hook raises a TypeError, so no job details, run or lineage are sent.
  where:
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - airflow/inlets-outlets
    violations:
    - 'missing: extract runs after copy'
    - 'missing: extract reads hive,legacy.visits'
    - 'missing: extract reads kafka,eu.clicks'
    - 'missing: extract reads postgres,shop.public.orders'
    - 'missing: extract reads snowflake,Sales.Raw.Customers,DEV'
    - 'missing: extract writes s3,lake/staging/orders.parquet'
    - 'missing: publish runs after extract'
    - 'missing: publish reads s3,lake/staging/orders.parquet'
    - 'missing: publish writes bigquery,acme.marts.orders'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - amazon/athena
    violations:
    - 'missing: insert reads athena,other.s'
    - 'missing: insert writes athena,dw.t'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - amazon/glue-job
    violations:
    - 'missing: load reads s3,lake/raw/a.csv'
    - 'missing: load writes glue,dw.events'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - amazon/s3-copy
    violations:
    - 'missing: copy reads s3,lake/raw/a.csv'
    - 'missing: copy writes s3,lake/curated/a.csv'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - openlineage/athena-names
    violations:
    - 'missing: read reads athena,lake.events'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - openlineage/facets
    violations:
    - 'missing: object_stores reads gcs,bkt/p/x'
    - 'missing: object_stores reads s3,lake/raw/a.csv'
    - 'missing: object_stores writes s3,lake/curated/a'
    - 'missing: warehouses reads postgres,shop.public.orders'
    - 'missing: warehouses reads snowflake,db.sch.tbl'
    - 'missing: warehouses writes bigquery,acme.marts.orders'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - postgres/cte
    violations:
    - 'missing: load reads postgres,shop.public.customers'
    - 'missing: load reads postgres,shop.public.orders'
    - 'missing: load reads postgres,shop.public.refunds'
    - 'missing: load writes postgres,shop.public.totals'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - postgres/dev-cluster
    violations:
    - 'missing: load reads postgres,shop.public.customers,DEV'
    - 'missing: load reads postgres,shop.public.orders,DEV'
    - 'missing: load writes postgres,shop.public.totals,DEV'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - postgres/insert-select
    violations:
    - 'missing: load reads postgres,shop.public.customers'
    - 'missing: load reads postgres,shop.public.orders'
    - 'missing: load writes postgres,shop.public.totals'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - postgres/merge
    violations:
    - 'missing: load reads postgres,shop.public.orders'
    - 'missing: load writes postgres,shop.archive.orders'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - postgres/mixed-case
    violations:
    - 'missing: load reads postgres,shop.public.refunds'
    - 'missing: load writes postgres,shop.public.MixedCase'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - postgres/secrets
    violations:
    - 'missing: load reads postgres,shop.public.customers'
    - 'missing: load writes postgres,shop.public.audit'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - postgres/several-statements
    violations:
    - 'missing: load reads postgres,shop.public.customers'
    - 'missing: load reads postgres,shop.public.orders'
    - 'missing: load reads postgres,shop.public.refunds'
    - 'missing: load writes postgres,shop.archive.orders'
    - 'missing: load writes postgres,shop.public.audit'
    - 'missing: load writes postgres,shop.public.totals'
  broken: true
- cause: alias-unresolved
  reason: It does not look at the Assets that a task adds to an alias while it runs.
  where:
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol2.11
    - airflow3.1-ol2.11-dh1.6
    cases:
    - airflow/asset-alias
    violations:
    - 'missing: export writes s3,lake/exports/today'
- cause: captures-off-erase
  reason: With the capture of owners or tags off it still writes those aspects, empty, over what is stored.
  where:
  - cases:
    - airflow/captures-off
    violations:
    - 'erased by a run with capture_ownership_info off: owner urn:li:corpuser:steward of urn:li:dataFlow:(airflow,captures_off,prod)'
    - 'erased by a run with capture_ownership_info off: owner urn:li:corpuser:steward of urn:li:dataJob:(urn:li:dataFlow:(airflow,captures_off,prod),load)'
    - 'erased by a run with capture_tags_info off: tag urn:li:tag:certified of urn:li:dataFlow:(airflow,captures_off,prod)'
    - 'erased by a run with capture_tags_info off: tag urn:li:tag:certified of urn:li:dataJob:(urn:li:dataFlow:(airflow,captures_off,prod),load)'
- cause: invalid-env
  reason: It uses `cluster` as the env of an Asset without checking it, and a GMS refuses an unknown env.
  where:
  - cases:
    - airflow/invalid-cluster
    - listener/failure-without-thread
    violations:
    - 'rejected: urn:li:dataJob:(urn:li:dataFlow:(airflow,invalid_cluster,eu-west),load) dataJobInputOutput: outputDatasets[0]:
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,EU-WEST) is no valid URN: ''EU-WEST'' is no valid env'
- cause: mapped-upstream
  reason: On Airflow 2.9 the running copy of a mapped task does not know its upstream tasks, and that is where the
    plugin looks.
  where:
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - airflow/mapped-tasks
    violations:
    - 'missing: load runs after regions'
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - airflow/mapped-chain
    violations:
    - 'missing: load runs after name'
- cause: non-ascii-escaping
  reason: DataHub's client escapes a non-ASCII entityUrn twice in a single Rest.li write, and the server stores
    it so. References to the entity keep the real name, so the catalog is split.
  where:
  - cases:
    - airflow/non-ascii-names
    violations:
    - 'missing: 集計 writes postgres,shop.public.größen'
    - 'wrong: \u96c6\u8a08 writes postgres,shop.public.größen'
    - 'damaged: urn:li:dataFlow:(airflow,caf\u00e9,prod): non-ASCII characters in the URN are escaped twice'
    - 'damaged: urn:li:dataJob:(urn:li:dataFlow:(airflow,caf\u00e9,prod),\u96c6\u8a08): non-ASCII characters in
      the URN are escaped twice'
    - 'damaged: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.gr\u00f6\u00dfen,PROD): non-ASCII characters
      in the URN are escaped twice'
  - stacks:
    - dagster1.10
    - dagster1.11
    - dagster1.12
    - dagster1.13
    cases:
    - dagster/non-ascii-names
    violations:
    - 'damaged: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.gr\u00f6\u00dfen,PROD): non-ASCII characters
      in the URN are escaped twice'
- cause: skip-never-ends
  reason: It has no hook for a task that skips itself, so the run that it started stays open.
  where:
  - cases:
    - airflow/skip
    violations:
    - 'starts and never ends: skip_nothing_to_do_manual__2024-01-01T00:00:00+00:00'
- cause: resume-starts-again
  reason: On Airflow 3 it does not recognise a task that resumes after deferring, and starts its run a second time.
  where:
  - stacks:
    - airflow3*
    cases:
    - airflow/deferrable
    violations:
    - 'starts and never ends: deferrable_wait_manual__2024-01-01T00:00:00+00:00'
- cause: template-unrendered
  reason: It sends an outlet's name as written, with the template in it.
  where:
  - cases:
    - airflow/templated-outlet
    violations:
    - 'missing: export writes s3,lake/exports/2024-01-01'
    - 'wrong: export writes s3,lake/exports/{{ ds }}'
- cause: athena-names
  reason: It keeps the catalog and the letter case that the provider gives an Athena table. On Airflow 3 it also
    parses the query, and adds a second URN with the task's database in front.
  where:
  - stacks:
    - airflow3*
    cases:
    - amazon/athena
    violations:
    - 'missing: insert reads athena,other.s'
    - 'missing: insert writes athena,dw.t'
    - 'wrong: insert reads athena,AwsDataCatalog.other.s'
    - 'wrong: insert reads athena,dw.other.s'
    - 'wrong: insert writes athena,AwsDataCatalog.dw.t'
    - 'wrong: insert writes athena,dw.dw.t'
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - amazon/athena
    violations:
    - 'missing: insert reads athena,other.s'
    - 'missing: insert writes athena,dw.t'
    - 'wrong: insert reads athena,AwsDataCatalog.other.s'
    - 'wrong: insert writes athena,AwsDataCatalog.dw.t'
  - stacks:
    - '!airflow2.11-ol2.20'
    cases:
    - openlineage/athena-names
    violations:
    - 'missing: read reads athena,lake.events'
    - 'wrong: read reads athena,AwsDataCatalog.Lake.Events'
- cause: athena-result-location
  reason: It lists the S3 folder for query results, which is no dataset, as an output.
  where:
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.1-ol2.11-dh1.6
    cases:
    - amazon/athena
    violations:
    - 'wrong: insert writes s3,/athena/'
  - stacks:
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - amazon/athena
    violations:
    - 'wrong: insert writes s3,results/athena'
- cause: object-names
  reason: 'Official 1.6 names an OpenLineage object by its name alone: without the bucket, or with the whole URI
    where the legacy extractors run. It calls the GCS platform `gs`.'
  where:
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.1-ol2.11-dh1.6
    cases:
    - amazon/s3-copy
    violations:
    - 'missing: copy reads s3,lake/raw/a.csv'
    - 'missing: copy writes s3,lake/curated/a.csv'
    - 'wrong: copy reads s3,raw/a.csv, which ingestion does not create'
    - 'wrong: copy writes s3,curated/a.csv, which ingestion does not create'
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - amazon/s3-copy
    violations:
    - 'missing: copy reads s3,lake/raw/a.csv'
    - 'missing: copy writes s3,lake/curated/a.csv'
    - 'wrong: copy reads s3,s3://lake/raw/a.csv, which ingestion does not create'
    - 'wrong: copy writes s3,s3://lake/curated/a.csv, which ingestion does not create'
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    - airflow3.1-ol2.11-dh1.6
    - airflow2.11-ol2.11-kafka
    cases:
    - openlineage/facets
    - kafka/facets
    violations:
    - 'missing: object_stores reads gcs,bkt/p/x'
    - 'missing: object_stores reads s3,lake/raw/a.csv'
    - 'missing: object_stores writes s3,lake/curated/a'
    - 'wrong: object_stores reads gs,p/x'
    - 'wrong: object_stores reads s3,raw/a.csv'
    - 'wrong: object_stores writes s3,curated/a'
- cause: snowflake-names
  reason: It leaves Snowflake names from OpenLineage in upper case, and names an Asset by the path of its URI.
  where:
  - stacks:
    - '!airflow2.11-ol2.20'
    cases:
    - openlineage/facets
    - kafka/facets
    violations:
    - 'missing: warehouses reads snowflake,db.sch.tbl'
    - 'wrong: warehouses reads snowflake,DB.SCH.TBL'
  - cases:
    - snowflake/one-table
    violations:
    - 'missing: as_asset reads snowflake,db.sch.tbl'
    - 'missing: as_facet reads snowflake,db.sch.tbl'
    - 'wrong: as_asset reads snowflake,org-acct/DB/SCH/TBL'
    - 'wrong: as_facet reads snowflake,DB.SCH.TBL'
  - stacks:
    - airflow2*
    cases:
    - snowflake/with-openlineage
    violations:
    - 'wrong: load reads snowflake,DB.SCH.TBL'
    - 'wrong: load writes snowflake,DB.SCH.TOTALS'
- cause: failure-erases
  reason: A run that fails writes the lineage that it found, which is none, over what is stored.
  where:
  - stacks:
    - dagster1.7
    - dagster1.9
    cases:
    - dagster/failure-after-success
    violations:
    - 'erased by a failed run: output urn:li:dataset:(urn:li:dataPlatform:dagster,prod.postgres.shop.public.orders,PROD)
      of urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/prod__postgres__shop__public__orders)'
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - openlineage/failure-after-success
    violations:
    - 'erased by a failed run: output urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD) of urn:li:dataJob:(urn:li:dataFlow:(airflow,late_lineage,prod),load)'
- cause: sql-lower-case
  reason: It lower-cases table names from SQL, also where the database and its ingestion source keep the case.
  where:
  - stacks:
    - '!airflow2.11-ol2.20'
    cases:
    - postgres/mixed-case
    violations:
    - 'missing: load writes postgres,shop.public.MixedCase'
    - 'wrong: load writes postgres,shop.public.mixedcase, which ingestion does not create'
- cause: mysql-connection
  reason: It leaves the database out of a MySQL name and lower-cases it, and has no setting for the platform of
    one connection.
  where:
  - cases:
    - mysql/mixed-case
    violations:
    - 'missing: load reads mysql,shop.orders'
    - 'missing: load writes mysql,shop.MixedCase'
    - 'wrong: load reads mysql,orders'
    - 'wrong: load writes mysql,mixedcase'
  - cases:
    - mysql/starrocks
    violations:
    - 'missing: load reads starrocks,eu.default_catalog.shop.orders,DEV'
    - 'missing: load writes starrocks,eu.default_catalog.shop.totals,DEV'
    - 'wrong: load reads mysql,orders'
    - 'wrong: load writes mysql,totals'
- cause: secret-in-sql
  reason: It sends the rendered SQL in the job's properties, without masking the secrets in it.
  where:
  - stacks:
    - '!airflow2.11-ol2.20'
    cases:
    - postgres/secrets
    violations:
    - a secret is sent in dataJobInfo
- cause: first-statement-only
  reason: By default it parses only the first statement of a list.
  where:
  - stacks:
    - '!airflow2.11-ol2.20'
    cases:
    - postgres/several-statements
    violations:
    - 'missing: load reads postgres,shop.public.customers'
    - 'missing: load reads postgres,shop.public.refunds'
    - 'missing: load writes postgres,shop.public.audit'
    - 'missing: load writes postgres,shop.public.totals'
- cause: thread-per-call
  reason: It starts a thread for each call of the listener, with no limit, and they pile up behind a slow GMS.
  where:
  - cases:
    - outage/airflow-backlog
    violations:
    - a process has more than 20 threads
- cause: lineage-before-task
  reason: It calls the operator's lineage method as the task starts, and leaves it running when its time is up,
    so a task that needs the same lock fails.
  where:
  - cases:
    - outage/airflow-stuck-lineage
    violations:
    - stuck_lineage.load ends as failed, not success
- cause: op-names
  reason: The sensor looks steps up by the name of the op's definition. Where a step has another key (alias, nested
    graph, mapping) or never ran, a KeyError ends the emission midway and is only logged.
  where:
  - cases:
    - dagster/aliases
    violations:
    - 'missing: first runs after extract'
    - 'missing: second runs after first'
  - cases:
    - dagster/dynamic-mapping
    violations:
    - 'missing: load runs after split'
    - 'missing: report runs after load'
  - cases:
    - dagster/graph-backed-asset
    violations:
    - 'missing: prod__snowflake__shop__marts__totals.total writes dagster,prod.snowflake.shop.marts.totals'
  - cases:
    - dagster/nested-graph
    violations:
    - 'missing: clean.trim runs after extract'
  - stacks:
    - dagster1.10
    - dagster1.11
    - dagster1.12
    - dagster1.13
    cases:
    - dagster/unreached-op
    violations:
    - 'missing: load runs after extract'
- cause: declared-outputs
  reason: '`datahub.outputs` of an op never reaches the next op''s inputs, and from Dagster 1.12 on it gives nothing
    on a multi-asset.'
  where:
  - stacks:
    - dagster1.12
    - dagster1.13
    cases:
    - dagster/declared-outputs
    violations:
    - 'missing: extract writes snowflake,shop.raw.orders'
    - 'missing: read reads snowflake,shop.marts.totals'
  - stacks:
    - dagster1.10
    - dagster1.11
    - dagster1.7
    - dagster1.9
    cases:
    - dagster/declared-outputs
    violations:
    - 'missing: read reads snowflake,shop.marts.totals'
- cause: short-key
  reason: An asset whose key has fewer than three parts gives no dataset at all.
  where:
  - cases:
    - dagster/declared-outputs
    violations:
    - 'missing: extract writes dagster,orders'
  - cases:
    - dagster/short-key
    violations:
    - 'missing: orders writes dagster,orders'
- cause: no-module
  reason: With no module in the code location, `connect_ops_to_ops` points at `None/<op>`.
  where:
  - cases:
    - dagster/file-location
    violations:
    - 'missing: prod/load runs after prod/extract'
    - 'wrong: prod/load runs after None/extract'
- cause: key-as-env
  reason: The first part of an asset's key is used as the env without checking it, and a GMS drops the write.
  where:
  - cases:
    - dagster/key-without-env
    violations:
    - 'dropped: urn:li:dataset:(urn:li:dataPlatform:marts,orders,ANALYTICS) upstreamLineage: the URN is not valid:
      ''ANALYTICS'' is no valid env'
- cause: key-case
  reason: The table from the asset key keeps its case and the one from the SQL does not, so one table has two URNs.
  where:
  - cases:
    - dagster/mixed-case-key
    violations:
    - 'wrong: snowflake,Shop.Marts.Totals comes from dagster,prod.snowflake.Shop.Marts.Totals'
- cause: shared-cursor
  reason: Its status sensors share one cursor, so a failed run that is followed by a success between two ticks is
    never sent.
  where:
  - cases:
    - dagster/mixed-outcomes
    violations:
    - 'missing: fail reads snowflake,shop.raw.orders'
- cause: key-setting-ignored
  reason: '`capture_dataset_from_asset_key` does nothing.'
  where:
  - cases:
    - dagster/no-parsing
    violations:
    - 'wrong: snowflake,shop.marts.totals comes from dagster,prod.snowflake.shop.marts.totals'
- cause: sql-forms
  reason: It takes lineage only from a single statement that writes a table, under the key `Query` exactly.
  where:
  - cases:
    - dagster/other-sql
    violations:
    - 'missing: dagster,prod.snowflake.shop.marts.lower_key comes from snowflake,shop.raw.orders'
    - 'missing: dagster,prod.snowflake.shop.marts.scripted comes from snowflake,shop.raw.orders'
    - 'missing: dagster,prod.snowflake.shop.marts.selected comes from snowflake,shop.raw.orders'
- cause: path-bucket
  reason: '`capture_input_output` leaves the bucket out of an S3 path.'
  where:
  - cases:
    - dagster/path-metadata
    violations:
    - 'missing: write writes s3,lake/exports/orders'
    - 'wrong: write writes s3,/exports/orders'
- cause: run-lost
  reason: When a write fails, the sensor logs it and moves its cursor on, so the run is never sent.
  where:
  - cases:
    - outage/dagster-401
    - outage/dagster-429
    - outage/dagster-500
    violations:
    - 0 of 2 finished runs are stored
  - stacks:
    - dagster1.13
    cases:
    - outage/dagster-flapping
    violations:
    - what is stored is not what a run with no fault stores
    - 0 of 2 finished runs are stored
- cause: mapped-overwrite
  reason: Each copy of a mapped task writes its own lineage over that of the others.
  where:
  - cases:
    - airflow/mapped-chain
    violations:
    - 'missing: load writes postgres,shop.public.sales_eu'
- cause: urn-strings
  reason: It takes only its own entity classes and Assets as inlets and outlets, and no plain URN.
  where:
  - cases:
    - airflow/urn-strings
    violations:
    - 'missing: load reads hive,legacy.visits'
    - 'missing: load writes hive,legacy.totals'
- cause: upstream-elsewhere
  reason: An asset's inputs come only from the steps of its own run, so one that another job makes is missed.
  where:
  - cases:
    - dagster/upstream-elsewhere
    violations:
    - 'missing: prod__hive__shop__totals reads dagster,prod.hive.shop.orders'
- cause: no-result
  reason: Where the source cannot be made, `datahub ingest` reports the source and no run.
  where:
  - cases:
    - datahub/cannot-start
    violations:
    - the run has no result
- cause: recipe-secrets
  reason: '`datahub ingest` masks a value by its key, and sends a password inside a URI and the values of headers
    in clear, in the recipe and in the log.'
  where:
  - cases:
    - datahub/secrets
    violations:
    - a secret is sent in dataHubExecutionRequestInput
    - a secret is sent in dataHubIngestionSourceInfo
    - a secret is sent in dataHubExecutionRequestResult
- cause: long-description
  reason: It sends a description whole. Above 32,766 bytes the server stores it and then fails to index the entity.
  where:
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - airflow/long-description
    violations:
    - 'unindexed: urn:li:dataFlow:(airflow,long_description,prod) dataFlowInfo: a description is longer than 32,766
      bytes'
    - 'unindexed: urn:li:dataJob:(urn:li:dataFlow:(airflow,long_description,prod),load) dataJobInfo: a description
      is longer than 32,766 bytes'
- cause: shared-run
  reason: A run's URN holds the cluster and no platform instance, so two Airflows with one DAG id and run id write
    to one run.
  where:
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.1-ol2.11-dh1.6
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - airflow/second-instance
    violations:
    - 'wrong: a run of urn:li:dataJob:(urn:li:dataFlow:(airflow,apac.cluster_instance,DEV),first) has the URN of
      one of urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.cluster_instance,DEV),first)'
- cause: secret-text
  reason: It masks no password in a URI, in SQL or under a sensitive key.
  where:
  - stacks:
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    - airflow3.4-ol2.20
    cases:
    - airflow/secret-text
    violations:
    - a secret is sent in dataFlowInfo
    - a secret is sent in dataJobInfo
  - stacks:
    - dagster1.13
    - dagster1.7
    cases:
    - dagster/secret-text
    violations:
    - a secret is sent in datasetProperties
    - a secret is sent in dataFlowInfo
    - a secret is sent in dataProcessInstanceProperties
    - a secret is sent in dataJobInfo
- cause: erases-others
  reason: It replaces the whole of a flow's and a job's owners, tags and lineage, with what people and other producers
    added.
  where:
  - stacks:
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    - airflow3.4-ol2.20
    - airflow2.11-ol2.11-kafka
    - airflow3.4-ol2.20-kafka
    cases:
    - airflow/set-by-hand
    - kafka/set-by-hand
    violations:
    - 'missing: load reads postgres,shop.public.rates'
    - 'erases what others wrote: owner urn:li:corpuser:steward as urn:li:ownershipType:__system__business_owner
      of urn:li:dataFlow:(airflow,set_by_hand,prod)'
    - 'erases what others wrote: owner urn:li:corpuser:steward as urn:li:ownershipType:__system__data_steward of
      urn:li:dataFlow:(airflow,set_by_hand,prod)'
    - 'erases what others wrote: tag urn:li:tag:certified of urn:li:dataFlow:(airflow,set_by_hand,prod)'
    - 'erases what others wrote: tag urn:li:tag:pii of urn:li:dataFlow:(airflow,set_by_hand,prod)'
    - 'erases what others wrote: column urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.rates,PROD),rate)
      of urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)'
    - 'erases what others wrote: input urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.rates,PROD) of urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)'
    - 'erases what others wrote: owner urn:li:corpuser:steward as urn:li:ownershipType:__system__business_owner
      of urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)'
    - 'erases what others wrote: owner urn:li:corpuser:steward as urn:li:ownershipType:__system__data_steward of
      urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)'
    - 'erases what others wrote: tag urn:li:tag:certified of urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)'
    - 'erases what others wrote: tag urn:li:tag:pii of urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)'
- cause: dbt
  reason: A dbt model's key is too short to become a dataset, and a dbt test's observation makes the op read its
    own models.
  where:
  - stacks:
    - dagster1.13-dbt
    cases:
    - dbt/models
    violations:
    - 'missing: dagster,names comes from dagster,people'
    - 'missing: dagster,totals comes from dagster,orders'
    - 'missing: duckdb,shop.main.names comes from dagster,names'
    - 'missing: duckdb,shop.main.orders comes from dagster,orders'
    - 'missing: duckdb,shop.main.people comes from dagster,people'
    - 'missing: duckdb,shop.main.totals comes from dagster,totals'
    - 'missing: models writes dagster,names'
    - 'missing: models writes dagster,orders'
    - 'missing: models writes dagster,people'
    - 'missing: models writes dagster,totals'
    - 'missing: report reads dagster,totals'
    - 'missing: report writes dagster,report'
    - 'wrong: models reads dagster,names'
    - 'wrong: models reads dagster,totals'
- cause: gives-up
  reason: It gives a write up after a few 503s, though it could still wait.
  where:
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - outage/airflow-503
    violations:
    - what is stored is not what a run with no fault stores
- cause: on-kill
  reason: It waits for a hanging GMS longer than Airflow 2.9 waits for a task that has succeeded, so Airflow calls
    on_kill().
  where:
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - outage/airflow-on-kill
    violations:
    - there are more calls of on_kill than 0
- cause: openlineage-events
  reason: Asking the operator for its facets makes Snowflake's hook query the history and send OpenLineage events
    of its own.
  where:
  - stacks:
    - airflow2.11-ol2.11-warehouses
    cases:
    - snowflake/one-table
    violations:
    - there are more queries on the history than 0
  - stacks:
    - airflow2.11-ol2.11-warehouses
    cases:
    - snowflake/with-openlineage
    violations:
    - there are more OpenLineage events than 4
    - there are more queries on the history than 1
- cause: old-upstream
  reason: An asset's upstreams are only ever added, so one that it no longer reads stays.
  where:
  - stacks:
    - dagster1.13
    - dagster1.7
    cases:
    - dagster/changed-upstream
    violations:
    - 'wrong: dagster,prod.postgres.shop.public.totals comes from postgres,shop.public.old_orders'
- cause: forbidden-query
  reason: When the GMS refuses the query entity, the lineage from that SQL is left out too.
  where:
  - stacks:
    - dagster1.13
    cases:
    - dagster/editor-role
    violations:
    - 'missing: dagster,prod.postgres.shop.public.totals comes from postgres,shop.public.orders'
- cause: template-throws
  reason: It patches upstreams through the server's template, which throws on stored column lineage with two downstreams.
  where:
  - stacks:
    - dagster1.13
    cases:
    - dagster/others-lineage
    violations:
    - 'missing: dagster,prod.postgres.shop.public.totals comes from postgres,shop.public.orders'
    - 'missing: postgres,shop.public.totals comes from dagster,prod.postgres.shop.public.totals'
    - 'dropped: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.postgres.shop.public.totals,PROD) upstreamLineage:
      the patch fails: stored column lineage with other than one downstream cannot be patched'
    - 'dropped: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD) upstreamLineage: the patch
      fails: stored column lineage with other than one downstream cannot be patched'
- cause: sync-writes
  reason: Official 1.6 has no `emit_mode`, and its writes are synchronous.
  where:
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/task-details
    violations:
    - not every write is async
- cause: kafka-after-fork
  reason: Official 1.6 makes its Kafka producer when the plugin loads. A worker that Airflow 2 forks after that
    has none of the producer's threads, so it sends nothing, and each of its hooks waits out the listener's time
    limit.
  where:
  - stacks:
    - airflow2.11-ol2.11-kafka
    cases:
    - outage/airflow-broker-scheduler
    violations:
    - 0 of 1 finished runs are stored
