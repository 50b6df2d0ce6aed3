format: 1
divergences:
- cause: alias-unresolved
  reason: Official 1.6 does not look at the Assets that a task adds to an alias while it runs.
  where:
  - stacks:
    - airflow2*
    cases:
    - airflow/asset-alias
    added:
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,asset_alias,prod),export)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
    - of: urn:li:dataProcessInstance:f087bb8f98f49cfd0db5ed72f3f7c894
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
- cause: captures-off-erase
  reason: With the capture of owners or tags off, official writes those aspects, empty, over what was set by hand.
  where:
  - cases:
    - airflow/captures-off
    added:
    - urn:li:corpuser:steward
    - urn:li:corpuser:unknown
    - urn:li:tag:certified
    - of: urn:li:dataFlow:(airflow,captures_off,prod)
      edge: owner
      to: urn:li:corpuser:steward
      note: BUSINESS_OWNER
    - of: urn:li:dataFlow:(airflow,captures_off,prod)
      edge: tag
      to: urn:li:tag:certified
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,captures_off,prod),load)
      edge: owner
      to: urn:li:corpuser:steward
      note: BUSINESS_OWNER
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,captures_off,prod),load)
      edge: tag
      to: urn:li:tag:certified
    missing:
    - urn:li:corpuser:airflow
- cause: resume-starts-again
  reason: On Airflow 3 official starts the run of a task a second time when it resumes after deferring.
  where:
  - stacks:
    - airflow3*
    cases:
    - airflow/deferrable
    added:
    - of: urn:li:dataProcessInstance:baaa121a06b7f39bd4898b2a076879e5
      edge: outcome
      to: STARTED, SUCCESS
    missing:
    - of: urn:li:dataProcessInstance:baaa121a06b7f39bd4898b2a076879e5
      edge: outcome
      to: STARTED, STARTED, SUCCESS
- cause: invalid-env
  reason: Official uses `cluster` as the env of an Asset, raises when the GMS refuses that, and loses the run and
    all lineage. We put the dataset in PROD and warn.
  where:
  - cases:
    - airflow/invalid-cluster
    added:
    - urn:li:corpuser:datahub
    - urn:li:dataProcessInstance:cfc9164e8b5951b0a9c7f3310568c35c
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,invalid_cluster,eu-west),load)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,invalid_cluster,eu-west),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,invalid_cluster,eu-west),load)
      edge: owner
      to: urn:li:corpuser:airflow
      note: DEVELOPER
    - of: urn:li:dataProcessInstance:cfc9164e8b5951b0a9c7f3310568c35c
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
    - of: urn:li:dataProcessInstance:cfc9164e8b5951b0a9c7f3310568c35c
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:cfc9164e8b5951b0a9c7f3310568c35c
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,PROD)
    - of: urn:li:dataProcessInstance:cfc9164e8b5951b0a9c7f3310568c35c
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,invalid_cluster,eu-west),load)
- cause: mapped-upstream
  reason: On Airflow 2.9 official finds no upstream task for a mapped task.
  where:
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - airflow/mapped-chain
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,mapped_chain,prod),load)
      edge: after
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,mapped_chain,prod),name)
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - airflow/mapped-tasks
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,mapped_tasks,prod),load)
      edge: after
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,mapped_tasks,prod),regions)
- cause: mapped-overwrite
  reason: With official each copy of a mapped task writes its lineage over that of the others.
  where:
  - cases:
    - airflow/mapped-chain
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,mapped_chain,prod),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.sales_eu,PROD)
    - of: urn:li:dataProcessInstance:a6e2eda79832ff24a4bf4599b5a5c36d
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.sales_eu,PROD)
- cause: non-ascii-escaping
  reason: Official's client escapes a non-ASCII entityUrn twice, and so stores these entities under garbled URNs.
  where:
  - cases:
    - airflow/non-ascii-names
    rewritten:
      urn:li:dataFlow:(airflow,caf\u00e9,prod): urn:li:dataFlow:(airflow,café,prod)
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,café,prod),集計)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.größen,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,café,prod),集計)
      edge: owner
      to: urn:li:corpuser:airflow
      note: DEVELOPER
    missing:
    - urn:li:dataJob:(urn:li:dataFlow:(airflow,café,prod),\u96c6\u8a08)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.gr\u00f6\u00dfen,PROD)
  - stacks:
    - '!dagster1.7'
    - '!dagster1.9'
    cases:
    - dagster/non-ascii-names
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.gr\u00f6\u00dfen,PROD)
- cause: skip-never-ends
  reason: Official leaves the run of a task that skips itself open.
  where:
  - cases:
    - airflow/skip
    added:
    - of: urn:li:dataProcessInstance:1349aff2c8086591507f4468a0602563
      edge: outcome
      to: STARTED, SKIPPED
    missing:
    - of: urn:li:dataProcessInstance:1349aff2c8086591507f4468a0602563
      edge: outcome
      to: STARTED
- cause: empty-task
  reason: Official hears nothing of an empty task, which the scheduler only marks as done, so the chain of jobs
    breaks there and the job has no owner.
  where:
  - cases:
    - airflow/task-shapes
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,task_shapes,prod),gate)
      edge: after
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,task_shapes,prod),load.left)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,task_shapes,prod),gate)
      edge: after
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,task_shapes,prod),load.right)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,task_shapes,prod),gate)
      edge: owner
      to: urn:li:corpuser:airflow
      note: DEVELOPER
- cause: template-unrendered
  reason: Official sends an outlet's name with the template in it.
  where:
  - cases:
    - airflow/templated-outlet
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/{{ ds }},PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/2024-01-01,PROD)
- cause: urn-strings
  reason: Official ignores a plain URN as an inlet or outlet.
  where:
  - cases:
    - airflow/urn-strings
    added:
    - urn:li:dataset:(urn:li:dataPlatform:hive,legacy.totals,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:hive,legacy.visits,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,urn_strings,prod),load)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:hive,legacy.visits,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,urn_strings,prod),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:hive,legacy.totals,PROD)
    - of: urn:li:dataProcessInstance:b1b3f1f2faa13c0ec527c2d13e8c9d72
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:hive,legacy.visits,PROD)
    - of: urn:li:dataProcessInstance:b1b3f1f2faa13c0ec527c2d13e8c9d72
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:hive,legacy.totals,PROD)
- cause: athena-result-location
  reason: Official lists the S3 folder for query results, which is no dataset, as an output.
  where:
  - stacks:
    - airflow3*
    cases:
    - amazon/athena
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,results/athena,PROD)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - amazon/athena
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,/athena/,PROD)
- cause: athena-names
  reason: DataHub's Athena source names a table database.table in lower case. Official keeps the provider's catalog
    and case, and on Airflow 3 adds a second URN with the task's database in front.
  where:
  - stacks:
    - airflow3*
    cases:
    - amazon/athena
    added:
    - urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,athena,prod),insert)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,athena,prod),insert)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
    - of: urn:li:dataProcessInstance:27993f466e05ccb49e8ecc6fd148ddd5
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD)
    - of: urn:li:dataProcessInstance:27993f466e05ccb49e8ecc6fd148ddd5
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.other.s,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:athena,dw.dw.t,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:athena,dw.other.s,PROD)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.dw.t,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.dw.t,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.other.s,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.other.s,PROD),id)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - amazon/athena
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.other.s,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD)
  - cases:
    - openlineage/athena-names
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.Lake.Events,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,lake.events,PROD)
- cause: lacks-sql-columns
  reason: WE LACK THIS. Official derives column lineage from the SQL. We take it from facets, which have none for
    Athena and SQLite and mix the columns of a script that writes several tables.
  where:
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - amazon/athena
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD),id)
  - cases:
    - postgres/several-statements
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),id)
  - stacks:
    - airflow2.9-ol1.7
    - airflow3*
    cases:
    - sqlite/insert-select
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),SUM%28"orders"."amount"%29)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),total)
- cause: column-does-not-exist
  reason: 'Official''s edge leads to no column of the target: it is named after the selected expression, or has
    no downstream at all. We leave such an edge out, and so LACK the right one too.'
  where:
  - stacks:
    - airflow3*
    cases:
    - google/bigquery-destination
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),id)
  - cases:
    - postgres/cte
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),amount)
  - cases:
    - postgres/dev-cluster
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,DEV),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,DEV),SUM%28"o"."amount"%29)
  - cases:
    - postgres/insert-select
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),SUM%28"o"."amount"%29)
  - cases:
    - postgres/secrets
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),name)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
- cause: snowflake-names
  reason: DataHub's Snowflake source names a table database.schema.table in lower case. Official keeps the case
    of a name from OpenLineage or from an asset key, and names an Airflow Asset by the path of its URI.
  where:
  - cases:
    - airflow/asset-uris
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:snowflake,acct/DB/SCH/TBL,PROD): urn:li:dataset:(urn:li:dataPlatform:snowflake,db.sch.tbl,PROD)
  - cases:
    - openlineage/facets
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:snowflake,DB.SCH.TBL,PROD): urn:li:dataset:(urn:li:dataPlatform:snowflake,db.sch.tbl,PROD)
  - cases:
    - snowflake/one-table
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,one_table,prod),as_asset)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,db.sch.tbl,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,one_table,prod),as_facet)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,db.sch.tbl,PROD)
    - of: urn:li:dataProcessInstance:7cf2ae6bfac9a093f84f7a9c4f8d0b79
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,db.sch.tbl,PROD)
    - of: urn:li:dataProcessInstance:b8ba269ab511d012a5048b5deeaf2021
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,db.sch.tbl,PROD)
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:snowflake,DB.SCH.TBL,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:snowflake,org-acct/DB/SCH/TBL,PROD)
  - stacks:
    - airflow2*
    cases:
    - snowflake/with-openlineage
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:snowflake,DB.SCH.TBL,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:snowflake,DB.SCH.TOTALS,PROD)
  - cases:
    - dagster/mixed-case-key
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:snowflake,Shop.Marts.Totals,PROD)
- cause: file-names
  reason: DataHub's source for local files drops the first slash. Official keeps it, but for Assets in 1.6, and
    1.7 leaves out files from OpenLineage.
  where:
  - stacks:
    - airflow3*
    cases:
    - airflow/asset-uris
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:file,/data/in.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    cases:
    - openlineage/other-stores
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:file,/data/in.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
  - stacks:
    - airflow3*
    cases:
    - openlineage/other-stores
    added:
    - urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,other_stores,prod),copy)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
    - of: urn:li:dataProcessInstance:e989a817925383fb8d52dd2894376a00
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
- cause: redshift-schema
  reason: DataHub's Redshift source names a table database.schema.table. Official drops the schema where the provider
    says `None`; we put `public`.
  where:
  - cases:
    - openlineage/other-stores
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:redshift,dev.t,PROD): urn:li:dataset:(urn:li:dataPlatform:redshift,dev.public.t,PROD)
- cause: object-names
  reason: DataHub's sources name an object bucket/key or container/path. Official's sensor and its listener 1.6
    leave the bucket out or keep the whole URI, and 1.6 takes the scheme for the platform. 1.7 keeps the storage
    account in an Azure name.
  where:
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - amazon/s3-copy
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3,curated/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/curated/a.csv,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,raw/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a.csv,PROD)
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - amazon/s3-copy
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3,s3://lake/curated/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/curated/a.csv,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,s3://lake/raw/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a.csv,PROD)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    cases:
    - openlineage/facets
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:gs,p/x,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,bkt/p/x,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,curated/a,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/curated/a,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,raw/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a.csv,PROD)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    cases:
    - openlineage/other-stores
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:abfss,p/x,PROD): urn:li:dataset:(urn:li:dataPlatform:abs,cont/p/x,PROD)
  - stacks:
    - airflow3*
    cases:
    - openlineage/other-stores
    added:
    - urn:li:dataset:(urn:li:dataPlatform:abs,cont/p/x,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,other_stores,prod),copy)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:abs,cont/p/x,PROD)
    - of: urn:li:dataProcessInstance:e989a817925383fb8d52dd2894376a00
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:abs,cont/p/x,PROD)
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:abs,cont@acct.dfs.core.windows.net/p/x,PROD)
  - cases:
    - dagster/path-metadata
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3,/exports/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/orders,PROD)
- cause: late-lineage
  reason: Official misses lineage that the operator knows only once it has run, or erases it when a later run fails.
  where:
  - stacks:
    - airflow2.9-ol1.7
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - openlineage/failure-after-success
    added:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,late_lineage,prod),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD)
    - of: urn:li:dataProcessInstance:9344862caa1a8178c5f8d928990c0257
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - openlineage/failure-after-success
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,late_lineage,prod),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD)
  - stacks:
    - dagster1.7
    - dagster1.9
    cases:
    - dagster/failure-after-success
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/prod__postgres__shop__public__orders)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.postgres.shop.public.orders,PROD)
- cause: sql-lower-case
  reason: Official lower-cases a quoted table name, which Postgres and DataHub's source keep.
  where:
  - cases:
    - postgres/mixed-case
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.mixedcase,PROD): urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.MixedCase,PROD)
- cause: mysql-names
  reason: Official leaves the database out of a MySQL name, lower-cases it, and has no setting for the platform
    of one connection.
  where:
  - cases:
    - mysql/mixed-case
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:mysql,mixedcase,PROD): urn:li:dataset:(urn:li:dataPlatform:mysql,shop.MixedCase,PROD)
      urn:li:dataset:(urn:li:dataPlatform:mysql,orders,PROD): urn:li:dataset:(urn:li:dataPlatform:mysql,shop.orders,PROD)
  - cases:
    - mysql/starrocks
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:mysql,orders,PROD): urn:li:dataset:(urn:li:dataPlatform:starrocks,eu.shop.orders,DEV)
      urn:li:dataset:(urn:li:dataPlatform:mysql,totals,PROD): urn:li:dataset:(urn:li:dataPlatform:starrocks,eu.shop.totals,DEV)
- cause: first-statement-only
  reason: Official parses only the first statement of a list.
  where:
  - cases:
    - postgres/several-statements
    added:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,several_statements,prod),load)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,several_statements,prod),load)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,several_statements,prod),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,several_statements,prod),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD)
    - of: urn:li:dataProcessInstance:e2e8a087f8547602dbb51580f4d962ef
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataProcessInstance:e2e8a087f8547602dbb51580f4d962ef
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,PROD)
    - of: urn:li:dataProcessInstance:e2e8a087f8547602dbb51580f4d962ef
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
    - of: urn:li:dataProcessInstance:e2e8a087f8547602dbb51580f4d962ef
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD)
- cause: sqlite-names
  reason: Official names a table in a schema `public`, which SQLite has not, on Airflow 3 with the file's name in
    front, and on Airflow 2 with the provider finds none. SQLite's schema is `main`.
  where:
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - sqlite/insert-select
    added:
    - urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),create_orders)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),create_totals)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),fill_totals)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),fill_totals)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD)
    - of: urn:li:dataProcessInstance:2b539a9111a85425e1c7f24645a3dea0
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD)
    - of: urn:li:dataProcessInstance:2d4fd5c832ce6c0ea07823867ae5e480
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD)
    - of: urn:li:dataProcessInstance:2d4fd5c832ce6c0ea07823867ae5e480
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD)
    - of: urn:li:dataProcessInstance:a9386df0d762bab0e49cdf17ad91188d
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD)
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - sqlite/insert-select
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:sqlite,public.orders,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:sqlite,public.totals,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD)
  - stacks:
    - airflow3*
    cases:
    - sqlite/insert-select
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:sqlite,shop.public.orders,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:sqlite,shop.public.totals,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD)
- cause: op-names
  reason: The official sensor looks steps up by the name of the op's definition. For an alias, a nested or mapped
    op, or one that did not run, a KeyError ends its emission midway.
  where:
  - cases:
    - dagster/aliases
    added:
    - urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/aliased,PROD),definitions/first)
    - urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/aliased,PROD),definitions/second)
    - urn:li:dataProcessInstance:1e18c4197b6ad27d525a13276f105465
    - urn:li:dataProcessInstance:bd2611f27153865d09da2a2cffa7ab9b
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/aliased,PROD),definitions/first)
      edge: after
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/aliased,PROD),definitions/extract)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/aliased,PROD),definitions/second)
      edge: after
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/aliased,PROD),definitions/first)
    - of: urn:li:dataProcessInstance:1e18c4197b6ad27d525a13276f105465
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:1e18c4197b6ad27d525a13276f105465
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/aliased,PROD),definitions/first)
    - of: urn:li:dataProcessInstance:bd2611f27153865d09da2a2cffa7ab9b
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:bd2611f27153865d09da2a2cffa7ab9b
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/aliased,PROD),definitions/second)
  - cases:
    - dagster/dynamic-mapping
    added:
    - urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/mapped,PROD),definitions/load)
    - urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/mapped,PROD),definitions/report)
    - urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/mapped,PROD),definitions/split)
    - urn:li:dataProcessInstance:1283f61ab21e4ccc625d7bb948e68c4b
    - urn:li:dataProcessInstance:4a449a541f9ba72a7a4b9b0f515337b3
    - urn:li:dataProcessInstance:a78e0a4d9f519c16716ac852f857e03d
    - urn:li:dataProcessInstance:eeb7600dbeac73fb5137fe5f91844c17
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/mapped,PROD),definitions/load)
      edge: after
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/mapped,PROD),definitions/split)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/mapped,PROD),definitions/report)
      edge: after
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/mapped,PROD),definitions/load)
    - of: urn:li:dataProcessInstance:1283f61ab21e4ccc625d7bb948e68c4b
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:1283f61ab21e4ccc625d7bb948e68c4b
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/mapped,PROD),definitions/split)
    - of: urn:li:dataProcessInstance:4a449a541f9ba72a7a4b9b0f515337b3
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:4a449a541f9ba72a7a4b9b0f515337b3
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/mapped,PROD),definitions/load)
    - of: urn:li:dataProcessInstance:a78e0a4d9f519c16716ac852f857e03d
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:a78e0a4d9f519c16716ac852f857e03d
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/mapped,PROD),definitions/report)
    - of: urn:li:dataProcessInstance:eeb7600dbeac73fb5137fe5f91844c17
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:eeb7600dbeac73fb5137fe5f91844c17
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/mapped,PROD),definitions/load)
  - cases:
    - dagster/graph-backed-asset
    added:
    - urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/prod__snowflake__shop__marts__totals.extract)
    - urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/prod__snowflake__shop__marts__totals.total)
    - urn:li:dataProcessInstance:a9da01532fcdb290226f9368d4ec5538
    - urn:li:dataProcessInstance:ba393e3ccbc1e723c8af9b8ee252c5cc
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/prod__snowflake__shop__marts__totals.total)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/prod__snowflake__shop__marts__totals.total)
      edge: tag
      to: urn:li:tag:asset_group:default
    - of: urn:li:dataProcessInstance:a9da01532fcdb290226f9368d4ec5538
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:a9da01532fcdb290226f9368d4ec5538
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/prod__snowflake__shop__marts__totals.extract)
    - of: urn:li:dataProcessInstance:ba393e3ccbc1e723c8af9b8ee252c5cc
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:ba393e3ccbc1e723c8af9b8ee252c5cc
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.totals,PROD)
    - of: urn:li:dataProcessInstance:ba393e3ccbc1e723c8af9b8ee252c5cc
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/prod__snowflake__shop__marts__totals.total)
  - cases:
    - dagster/nested-graph
    added:
    - urn:li:dataProcessInstance:5fff24b3c2a6c460840d7b32e44406ba
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/nested,PROD),definitions/clean.trim)
      edge: after
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/nested,PROD),definitions/extract)
    - of: urn:li:dataProcessInstance:5fff24b3c2a6c460840d7b32e44406ba
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:5fff24b3c2a6c460840d7b32e44406ba
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/nested,PROD),definitions/clean.trim)
  - cases:
    - dagster/re-execution
    added:
    - urn:li:dataProcessInstance:9b513979cf8368d207210187a1730db1
    - of: urn:li:dataProcessInstance:9b513979cf8368d207210187a1730db1
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:9b513979cf8368d207210187a1730db1
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/chain,PROD),definitions/load)
  - stacks:
    - '!dagster1.7'
    - '!dagster1.9'
    cases:
    - dagster/unreached-op
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/chain,PROD),definitions/load)
      edge: after
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/chain,PROD),definitions/extract)
- cause: group-unknown
  reason: The official sensor takes groups from a cache that is empty in a new process, and that holds no source
    asset.
  where:
  - cases:
    - dagster/cold-sensor
    added:
    - urn:li:tag:asset_group:finance
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/prod__snowflake__shop__marts__totals)
      edge: tag
      to: urn:li:tag:asset_group:finance
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.totals,PROD)
      edge: tag
      to: urn:li:tag:asset_group:finance
  - cases:
    - dagster/observed-asset
    added:
    - urn:li:tag:asset_group:outside
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/observe,PROD),definitions/feed)
      edge: tag
      to: urn:li:tag:asset_group:outside
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,feed,PROD)
      edge: tag
      to: urn:li:tag:asset_group:outside
- cause: short-key
  reason: With official an asset whose key has fewer than three parts gives no dataset, and so no group tag.
  where:
  - cases:
    - dagster/declared-outputs
    added:
    - urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
    - urn:li:tag:asset_group:default
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/extract)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/extract)
      edge: tag
      to: urn:li:tag:asset_group:default
    - of: urn:li:dataProcessInstance:9fb59ac9d450fa9620d621ed7746c9fa
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
      edge: tag
      to: urn:li:tag:asset_group:default
  - cases:
    - dagster/short-key
    added:
    - urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/orders)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
    - of: urn:li:dataProcessInstance:26106e1b3f25a12c880309b891abdd8d
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
      edge: tag
      to: urn:li:tag:asset_group:default
- cause: declared-outputs
  reason: With official `datahub.outputs` of an op never reaches the next op's inputs, and from Dagster 1.12 on
    gives nothing on a multi-asset.
  where:
  - stacks:
    - dagster1.12
    - dagster1.13
    - dagster1.13-newest
    cases:
    - dagster/declared-outputs
    added:
    - urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/chain,PROD),definitions/read)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.marts.totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/extract)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD)
    - of: urn:li:dataProcessInstance:9d7a4fcdea6c467a441c1f867bae7ca4
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.marts.totals,PROD)
    - of: urn:li:dataProcessInstance:9fb59ac9d450fa9620d621ed7746c9fa
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD)
  - stacks:
    - dagster1.10
    - dagster1.11
    - dagster1.7
    - dagster1.9
    cases:
    - dagster/declared-outputs
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/chain,PROD),definitions/read)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.marts.totals,PROD)
    - of: urn:li:dataProcessInstance:9d7a4fcdea6c467a441c1f867bae7ca4
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.marts.totals,PROD)
- cause: no-module
  reason: With no module in the code location, official's `connect_ops_to_ops` points at `None/<op>`.
  where:
  - cases:
    - dagster/file-location
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,prod/chain,PROD),prod/load)
      edge: after
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,prod/chain,PROD),prod/extract)
    missing:
    - urn:li:dataJob:(urn:li:dataFlow:(dagster,prod/chain,PROD),None/extract)
- cause: instance-missing
  reason: Official 0.15 does not put a flow or its run in the platform instance. Later releases do.
  where:
  - stacks:
    - dagster1.7
    - dagster1.9
    cases:
    - dagster/instance-env
    added:
    - of: urn:li:dataFlow:(dagster,emea.definitions/refresh,DEV)
      edge: parent
      to: urn:li:dataPlatformInstance:(urn:li:dataPlatform:dagster,emea)
    - of: urn:li:dataProcessInstance:34400f32038f4bf7afc22061926deea9
      edge: parent
      to: urn:li:dataPlatformInstance:(urn:li:dataPlatform:dagster,emea)
- cause: shared-cursor
  reason: Official never sends a failed run that is followed by a success between two ticks.
  where:
  - cases:
    - dagster/mixed-outcomes
    added:
    - urn:li:dataFlow:(dagster,definitions/failing,PROD)
    - urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/failing,PROD),definitions/fail)
    - urn:li:dataProcessInstance:82e68e911908ccdb0d89309827a42043
    - urn:li:dataProcessInstance:e2c08de79b36f8fb76d3729c96d46e7a
    - urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/failing,PROD),definitions/fail)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD)
    - of: urn:li:dataProcessInstance:82e68e911908ccdb0d89309827a42043
      edge: outcome
      to: STARTED, FAILURE
    - of: urn:li:dataProcessInstance:82e68e911908ccdb0d89309827a42043
      edge: parent
      to: urn:li:dataFlow:(dagster,definitions/failing,PROD)
    - of: urn:li:dataProcessInstance:e2c08de79b36f8fb76d3729c96d46e7a
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD)
    - of: urn:li:dataProcessInstance:e2c08de79b36f8fb76d3729c96d46e7a
      edge: outcome
      to: STARTED, FAILURE
    - of: urn:li:dataProcessInstance:e2c08de79b36f8fb76d3729c96d46e7a
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/failing,PROD),definitions/fail)
- cause: key-setting-ignored
  reason: In official `capture_dataset_from_asset_key` does nothing.
  where:
  - cases:
    - dagster/no-parsing
    missing:
    - urn:li:corpuser:unknown
    - urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.marts.totals,PROD)
- cause: sql-forms
  reason: Official takes lineage only from a single statement that writes a table, under the key `Query` exactly.
  where:
  - cases:
    - dagster/other-sql
    added:
    - urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.lower_key,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.scripted,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.selected,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD)
- cause: skipped-step
  reason: Official gives the run of a skipped step an ending and nothing else, so it belongs to no job.
  where:
  - cases:
    - dagster/retry-and-skip
    added:
    - of: urn:li:dataProcessInstance:afd48bb645ca8c5c2536ecc916e71fc2
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/uneven,PROD),definitions/optional)
- cause: lacks-query-id
  reason: WE LACK THIS. Official's query id is a hash of sqlglot's output, which we cannot reproduce. Ours is a
    hash of the asset and its tables.
  where:
  - cases:
    - dagster/sql-metadata
    rewritten:
      urn:li:query:dagster_33587ff38649a498d49c5331ed36b9c82a9f77574c598d65da4968ecfb49ede8: urn:li:query:dagster_a2c45b63a5dc60357ce79e12f0ce6f6179bedbfcde3197c6fa83b8a45f830426
- cause: upstream-elsewhere
  reason: Official takes an asset's inputs only from the steps of its own run.
  where:
  - cases:
    - dagster/upstream-elsewhere
    added:
    - urn:li:dataset:(urn:li:dataPlatform:dagster,prod.hive.shop.orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/refresh,PROD),definitions/prod__hive__shop__totals)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.hive.shop.orders,PROD)
    - of: urn:li:dataProcessInstance:ad01f36953bd8083d06e0bda52948f9b
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.hive.shop.orders,PROD)
- cause: no-result
  reason: Where the source cannot be made, `datahub ingest` reports no run. We report a failed one.
  where:
  - cases:
    - datahub/cannot-start
    added:
    - urn:li:dataHubExecutionRequest:run-1
- cause: run-summary
  reason: '`datahub ingest` never sends the run summary that its documentation describes. We do, on a job of the
    pipeline''s flow.'
  where:
  - cases:
    - datahub/cannot-start
    - datahub/failing-source
    - datahub/file-report
    - datahub/named
    - datahub/platform-instance
    - datahub/secrets
    added:
    - urn:li:dataFlow:(datahub,nightly_tables,prod)
    - urn:li:dataJob:(urn:li:dataFlow:(datahub,nightly_tables,prod),urnproof_case.datahub.Tables_run_summary)
  - cases:
    - datahub/unnamed
    added:
    - urn:li:dataFlow:(datahub,urnproof_case.datahub.Tables,prod)
    - urn:li:dataJob:(urn:li:dataFlow:(datahub,urnproof_case.datahub.Tables,prod),urnproof_case.datahub.Tables_run_summary)
- cause: run-instance
  reason: Our run URNs hold the platform instance. Official's do not, so two Airflows share runs.
  where:
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - airflow/cluster-instance
    rewritten:
      urn:li:dataProcessInstance:c4d309322d0eb648b5bade2eca77d213: urn:li:dataProcessInstance:32f4941c5e9421e6ea2b3b2943372b15
      urn:li:dataProcessInstance:d6cec2ff93487310702f400efd48a84e: urn:li:dataProcessInstance:1ef900f97fbb3680634bfbef1914c65e
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - airflow/second-instance
    rewritten:
      urn:li:dataProcessInstance:c4d309322d0eb648b5bade2eca77d213: urn:li:dataProcessInstance:60df34a5a014719504aed0b6f99fa66c
    added:
    - urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.cluster_instance,DEV),first)
    - urn:li:dataProcessInstance:1f930f2e8e2f52baf81633aa7c17af95
    - of: urn:li:dataProcessInstance:1f930f2e8e2f52baf81633aa7c17af95
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
    - of: urn:li:dataProcessInstance:1f930f2e8e2f52baf81633aa7c17af95
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:1f930f2e8e2f52baf81633aa7c17af95
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,DEV)
    - of: urn:li:dataProcessInstance:1f930f2e8e2f52baf81633aa7c17af95
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,apac.cluster_instance,DEV),first)
    - of: urn:li:dataProcessInstance:1f930f2e8e2f52baf81633aa7c17af95
      edge: parent
      to: urn:li:dataPlatformInstance:(urn:li:dataPlatform:airflow,apac)
    - of: urn:li:dataProcessInstance:d6cec2ff93487310702f400efd48a84e
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.cluster_instance,DEV),first)
    missing:
    - of: urn:li:dataProcessInstance:d6cec2ff93487310702f400efd48a84e
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
    - of: urn:li:dataProcessInstance:d6cec2ff93487310702f400efd48a84e
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:d6cec2ff93487310702f400efd48a84e
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,DEV)
    - of: urn:li:dataProcessInstance:d6cec2ff93487310702f400efd48a84e
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,apac.cluster_instance,DEV),first)
    - of: urn:li:dataProcessInstance:d6cec2ff93487310702f400efd48a84e
      edge: parent
      to: urn:li:dataPlatformInstance:(urn:li:dataPlatform:airflow,apac)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - postgres/dev-cluster
    rewritten:
      urn:li:dataProcessInstance:2f01357b90d9317b56df305f59cee176: urn:li:dataProcessInstance:8bb93d67d16743b4b31cfb97052f7fb2
- cause: erases-others
  reason: Official erases the seeded owners, tags and edges. We keep them.
  where:
  - stacks:
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    - airflow3.4-ol2.20
    cases:
    - airflow/set-by-hand
    added:
    - urn:li:corpuser:steward
    - urn:li:dataHubAction:classifier
    - urn:li:dataHubAction:propagation
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.rates,PROD)
    - urn:li:ownershipType:__system__business_owner
    - urn:li:ownershipType:__system__data_steward
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.rates,PROD),rate)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),gross)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),net)
    - urn:li:tag:certified
    - urn:li:tag:pii
    - of: urn:li:dataFlow:(airflow,set_by_hand,prod)
      edge: owner
      to: urn:li:corpuser:steward
      note: urn:li:ownershipType:__system__business_owner
    - of: urn:li:dataFlow:(airflow,set_by_hand,prod)
      edge: owner
      to: urn:li:corpuser:steward
      note: urn:li:ownershipType:__system__data_steward
    - of: urn:li:dataFlow:(airflow,set_by_hand,prod)
      edge: tag
      to: urn:li:tag:certified
    - of: urn:li:dataFlow:(airflow,set_by_hand,prod)
      edge: tag
      to: urn:li:tag:pii
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.rates,PROD),rate)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),gross)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.rates,PROD),rate)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),net)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.rates,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)
      edge: owner
      to: urn:li:corpuser:steward
      note: urn:li:ownershipType:__system__business_owner
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)
      edge: owner
      to: urn:li:corpuser:steward
      note: urn:li:ownershipType:__system__data_steward
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)
      edge: tag
      to: urn:li:tag:certified
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,set_by_hand,prod),load)
      edge: tag
      to: urn:li:tag:pii
- cause: dbt
  reason: Official has no dataset for a dbt model that it builds, and takes a tested model for an input. We send
    the models, their tables and their columns.
  where:
  - stacks:
    - dagster1.13-dbt
    cases:
    - dbt/models
    added:
    - urn:li:corpuser:unknown
    - urn:li:dataPlatform:dagster
    - urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:dagster,people,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:dagster,report,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.main.names,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.main.orders,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.main.people,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.main.totals,PROD)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD),name)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,people,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,people,PROD),name)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD),total)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/build,PROD),definitions/models)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/build,PROD),definitions/models)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/build,PROD),definitions/models)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,people,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/build,PROD),definitions/models)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/build,PROD),definitions/models)
      edge: tag
      to: urn:li:tag:asset_group:default
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/build,PROD),definitions/report)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/build,PROD),definitions/report)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,report,PROD)
    - of: urn:li:dataProcessInstance:a78e0a4d9f519c16716ac852f857e03d
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD)
    - of: urn:li:dataProcessInstance:a78e0a4d9f519c16716ac852f857e03d
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,report,PROD)
    - of: urn:li:dataProcessInstance:a832c969d60024b5481f4dd2e685779b
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD)
    - of: urn:li:dataProcessInstance:a832c969d60024b5481f4dd2e685779b
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
    - of: urn:li:dataProcessInstance:a832c969d60024b5481f4dd2e685779b
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,people,PROD)
    - of: urn:li:dataProcessInstance:a832c969d60024b5481f4dd2e685779b
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,people,PROD),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD),id)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,people,PROD),name)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD),name)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,people,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
      edge: tag
      to: urn:li:tag:asset_group:default
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,people,PROD)
      edge: tag
      to: urn:li:tag:asset_group:default
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,report,PROD)
      edge: tag
      to: urn:li:tag:asset_group:default
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD),total)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD),customer)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD),customer)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.main.names,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.main.orders,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,orders,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.main.people,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,people,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.main.totals,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD)
    missing:
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/build,PROD),definitions/models)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(dagster,definitions/build,PROD),definitions/models)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD)
    - of: urn:li:dataProcessInstance:a832c969d60024b5481f4dd2e685779b
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,names,PROD)
    - of: urn:li:dataProcessInstance:a832c969d60024b5481f4dd2e685779b
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,totals,PROD)
- cause: old-upstream
  reason: Official keeps an upstream that the asset no longer reads. We remove it.
  where:
  - stacks:
    - dagster1.13
    - dagster1.7
    cases:
    - dagster/changed-upstream
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.old_orders,PROD)
- cause: forbidden-query
  reason: Official leaves out the lineage from SQL when the GMS refuses the query entity.
  where:
  - stacks:
    - dagster1.13
    cases:
    - dagster/editor-role
    added:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.postgres.shop.public.totals,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
- cause: template-throws
  reason: The server drops official's patches beside column lineage with two downstreams. It stores ours.
  where:
  - stacks:
    - dagster1.13
    cases:
    - dagster/others-lineage
    added:
    - urn:li:corpuser:unknown
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.postgres.shop.public.totals,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
    - of: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD)
      edge: upstream
      to: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.postgres.shop.public.totals,PROD)
