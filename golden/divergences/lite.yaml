format: 1
divergences:
- cause: marker-tag
  reason: Lite puts a tag of its own name on every flow and job (its setting emitted_by_tag).
  where:
  - cases:
    - '*'
    - '!outage/*'
    - '!airflow/captures-off'
    - '!airflow/gms-settings'
    - '!airflow/kill-switch'
    - '!amazon/athena-results'
    - '!openlineage/facets-off'
    - '!postgres/parser-off'
    - '!listener/disabled'
    - '!listener/kill-switch-failure'
    - '!listener/no-connection'
    - '!listener/no-tags'
    added:
    - urn:li:tag:datahub-airflow-plugin-lite
    - edge: tag
      to: urn:li:tag:datahub-airflow-plugin-lite
- cause: no-column-lineage
  reason: Lite has no column lineage. Official derives it from SQL.
  where:
  - stacks:
    - airflow2.9-ol1.7
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - amazon/athena
    - sqlite/insert-select
    lacks: column-lineage
  - stacks:
    - airflow3*
    cases:
    - google/bigquery-destination
    lacks: column-lineage
  - cases:
    - mysql/mixed-case
    - mysql/starrocks
    - snowflake/one-table
    - snowflake/with-openlineage
    lacks: column-lineage
  - cases:
    - postgres/cte
    - postgres/dev-cluster
    - postgres/insert-select
    - postgres/mixed-case
    - postgres/secrets
    - postgres/several-statements
    lacks: column-lineage
  - stacks:
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-jobs
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.d,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.e,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.d_yyyymmdd,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.e,PROD),id)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/cluster
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,DEV),id)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/cluster
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,DEV),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,DEV),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,DEV),id)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/every-task
    - listener/no-assets
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    - listener/platform-instance
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD),id)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/every-task
    - listener/no-assets
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    - listener/platform-instance
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),id)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/odd-sql
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:mssql,shop.sales.orders,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:mssql,shop.sales.totals,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:mysql,crm.sales.orders,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:mysql,crm.sales.totals,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.sales.orders,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.sales.pairs,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.sales.pairs,PROD),one)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.sales.totals,PROD),id)
- cause: alias-unresolved
  reason: Lite does not look at the Assets that a task adds to an alias while it runs. Official 1.7 does.
  where:
  - stacks:
    - airflow3*
    cases:
    - airflow/asset-alias
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
    violations:
    - 'missing: export writes s3,lake/exports/today'
  - stacks:
    - airflow2*
    cases:
    - airflow/asset-alias
    violations:
    - 'missing: export writes s3,lake/exports/today'
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/aliases-in-a-worker
    - listener/every-task
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    - listener/platform-instance
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/cluster
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,DEV)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/lost-worker
    missing:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,lost_worker,prod),parsed)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
    - of: urn:li:dataProcessInstance:628f4ee3215379d86db385e58a5c7898
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
    - of: urn:li:dataProcessInstance:af6d60bfb157f631f281258c12b6b3d9
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/mapped-alias
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/eu,PROD)
- cause: file-names
  reason: Lite drops the leading slash of a file, which official keeps but for Assets in 1.6. Official 1.7 leaves
    out files from OpenLineage.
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
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:file,/data/out,PROD): urn:li:dataset:(urn:li:dataPlatform:file,data/out,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes-dev
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:file,/data/out,DEV): urn:li:dataset:(urn:li:dataPlatform:file,data/out,DEV)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/facet-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:file,/data/out.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:file,nas/data/out.csv,PROD)
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:file,/,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:file,/data/in.csv,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/facet-schemes
    added:
    - urn:li:dataset:(urn:li:dataPlatform:file,nas/data/out.csv,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),stores)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:file,nas/data/out.csv,PROD)
    - of: urn:li:dataProcessInstance:95e8ee471c492dd002097f18a566c0f7
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:file,nas/data/out.csv,PROD)
- cause: captures-off
  reason: With the capture of owners or tags off, official writes over what was set by hand and lite leaves it.
    With lineage off, lite still gives the run its outputs.
  where:
  - cases:
    - airflow/captures-off
    added:
    - urn:li:corpuser:steward
    - urn:li:corpuser:unknown
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD)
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
    - of: urn:li:dataProcessInstance:f3a9278f07d630553d4bbbcb620d4351
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD)
    missing:
    - urn:li:corpuser:airflow
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/no-lineage
    added:
    - urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:hive,eu.raw.events,QA)
    - urn:li:dataset:(urn:li:dataPlatform:hive,marts.clicks,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:hive,marts.events,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:hive,raw.clicks,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/curated/events,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/index,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/events,PROD)
    - of: urn:li:dataProcessInstance:27c6a5aff1b1cefa518a9c5898999727
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD)
    - of: urn:li:dataProcessInstance:27c6a5aff1b1cefa518a9c5898999727
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
    - of: urn:li:dataProcessInstance:2e82c6d8201f0054ba35a50741c02a81
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataProcessInstance:2e82c6d8201f0054ba35a50741c02a81
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
    - of: urn:li:dataProcessInstance:2e82c6d8201f0054ba35a50741c02a81
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    - of: urn:li:dataProcessInstance:2e82c6d8201f0054ba35a50741c02a81
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
    - of: urn:li:dataProcessInstance:8f53e4668192de84bf2e58f7749aab5b
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/index,PROD)
    - of: urn:li:dataProcessInstance:a70c13f7b5607e6ea4ecd95391f07a50
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:hive,eu.raw.events,QA)
    - of: urn:li:dataProcessInstance:a70c13f7b5607e6ea4ecd95391f07a50
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/events,PROD)
    - of: urn:li:dataProcessInstance:a70c13f7b5607e6ea4ecd95391f07a50
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:hive,marts.events,PROD)
    - of: urn:li:dataProcessInstance:a70c13f7b5607e6ea4ecd95391f07a50
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/curated/events,PROD)
    - of: urn:li:dataProcessInstance:eaae3278d085915b04d3e400a0c22001
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:hive,raw.clicks,PROD)
    - of: urn:li:dataProcessInstance:eaae3278d085915b04d3e400a0c22001
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:hive,marts.clicks,PROD)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/no-owners
    missing:
    - urn:li:corpuser:airflow
- cause: invalid-env
  reason: Both use `cluster` as the env of an Asset without checking it. Official raises when the GMS refuses that
    and sends no run; lite goes on, and more of its writes are refused.
  where:
  - cases:
    - airflow/invalid-cluster
    added:
    - urn:li:corpuser:datahub
    - urn:li:dataProcessInstance:cfc9164e8b5951b0a9c7f3310568c35c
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
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,invalid_cluster,eu-west),load)
    violations:
    - 'dropped: urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,EU-WEST) status: the URN is not valid: ''EU-WEST''
      is no valid env'
    - 'rejected: urn:li:dataJob:(urn:li:dataFlow:(airflow,invalid_cluster,eu-west),load) dataJobInputOutput: outputDatasets[0]:
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,EU-WEST) is no valid URN: ''EU-WEST'' is no valid env'
    - 'rejected: urn:li:dataProcessInstance:cfc9164e8b5951b0a9c7f3310568c35c dataProcessInstanceOutput: outputs[0]:
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,EU-WEST) is no valid URN: ''EU-WEST'' is no valid env'
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/failure-without-thread
    added:
    - urn:li:corpuser:datahub
    - urn:li:dataProcessInstance:cfc9164e8b5951b0a9c7f3310568c35c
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
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,invalid_cluster,eu-west),load)
    violations:
    - 'dropped: urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,EU-WEST) status: the URN is not valid: ''EU-WEST''
      is no valid env'
    - 'rejected: urn:li:dataJob:(urn:li:dataFlow:(airflow,invalid_cluster,eu-west),load) dataJobInputOutput: outputDatasets[0]:
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,EU-WEST) is no valid URN: ''EU-WEST'' is no valid env'
    - 'rejected: urn:li:dataProcessInstance:cfc9164e8b5951b0a9c7f3310568c35c dataProcessInstanceOutput: outputs[0]:
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/orders,EU-WEST) is no valid URN: ''EU-WEST'' is no valid env'
- cause: non-ascii-escaping
  reason: Official's client escapes a non-ASCII entityUrn twice, and so stores these entities under garbled URNs.
    Lite sends them intact.
  where:
  - cases:
    - airflow/non-ascii-names
    rewritten:
      urn:li:dataFlow:(airflow,caf\u00e9,prod): urn:li:dataFlow:(airflow,café,prod)
      urn:li:dataJob:(urn:li:dataFlow:(airflow,caf\u00e9,prod),\u96c6\u8a08): urn:li:dataJob:(urn:li:dataFlow:(airflow,café,prod),集計)
      urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.gr\u00f6\u00dfen,PROD): urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.größen,PROD)
- cause: athena-catalog
  reason: Official keeps the catalog and the letter case that the provider gives an Athena table. Lite names it
    database.table in lower case.
  where:
  - stacks:
    - '!airflow2.9-ol1.7'
    cases:
    - amazon/athena
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.other.s,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD)
  - cases:
    - openlineage/athena-names
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.Lake.Events,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,lake.events,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/cluster
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.s,DEV): urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,DEV)
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,DEV): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,DEV)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/every-task
    - listener/no-assets
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    - listener/platform-instance
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.s,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD)
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
- cause: athena-named-twice
  reason: On Airflow 3 official also parses the query itself, and gives each table a second URN with the task's
    database in front. Lite has one URN for each.
  where:
  - stacks:
    - airflow3*
    cases:
    - amazon/athena
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,dw.dw.t,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
      urn:li:dataset:(urn:li:dataPlatform:athena,dw.other.s,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/cluster
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.s,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,DEV)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/every-task
    - listener/no-assets
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    - listener/platform-instance
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.s,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,PROD)
- cause: athena-result-location
  reason: Official lists the S3 folder for query results as an output. Lite leaves it out unless asked, and then
    on Airflow 2.9 names the one result file that the provider reports.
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
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - amazon/athena-results
    violations:
    - 'missing: insert writes s3,results/athena'
    - 'wrong: insert writes s3,results/athena/00000000-0000-4000-8000-000000000001_csv'
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/cluster
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,results/athena,DEV)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/cluster
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,/athena/,DEV)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/every-task
    - listener/no-assets
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    - listener/platform-instance
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,results/athena,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/every-task
    - listener/no-assets
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    - listener/platform-instance
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,/athena/,PROD)
- cause: s3-extension
  reason: Lite turns the dot before an S3 object's extension into an underscore, as DataHub's Glue source does and
    its S3 source does not. Official keeps the dot (and 1.6 gets the bucket wrong).
  where:
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - amazon/s3-copy
    violations:
    - 'missing: copy reads s3,lake/raw/a.csv'
    - 'missing: copy writes s3,lake/curated/a.csv'
    - 'wrong: copy reads s3,lake/raw/a_csv, which ingestion does not create'
    - 'wrong: copy writes s3,lake/curated/a_csv, which ingestion does not create'
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - amazon/s3-copy
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3,curated/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/curated/a_csv,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,raw/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a_csv,PROD)
    violations:
    - 'missing: copy reads s3,lake/raw/a.csv'
    - 'missing: copy writes s3,lake/curated/a.csv'
    - 'wrong: copy reads s3,lake/raw/a_csv, which ingestion does not create'
    - 'wrong: copy writes s3,lake/curated/a_csv, which ingestion does not create'
  - stacks:
    - airflow3*
    cases:
    - amazon/s3-copy
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/curated/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/curated/a_csv,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a_csv,PROD)
    violations:
    - 'missing: copy reads s3,lake/raw/a.csv'
    - 'missing: copy writes s3,lake/curated/a.csv'
    - 'wrong: copy reads s3,lake/raw/a_csv, which ingestion does not create'
    - 'wrong: copy writes s3,lake/curated/a_csv, which ingestion does not create'
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - amazon/s3-copy
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3,s3://lake/curated/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/curated/a_csv,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,s3://lake/raw/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a_csv,PROD)
    violations:
    - 'missing: copy reads s3,lake/raw/a.csv'
    - 'missing: copy writes s3,lake/curated/a.csv'
    - 'wrong: copy reads s3,lake/raw/a_csv, which ingestion does not create'
    - 'wrong: copy writes s3,lake/curated/a_csv, which ingestion does not create'
  - stacks:
    - airflow2.11-ol2.20
    cases:
    - openlineage/facets
    violations:
    - 'missing: object_stores reads s3,lake/raw/a.csv'
    - 'wrong: object_stores reads s3,lake/raw/a_csv'
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    cases:
    - openlineage/facets
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3,raw/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a_csv,PROD)
    violations:
    - 'missing: object_stores reads s3,lake/raw/a.csv'
    - 'wrong: object_stores reads s3,lake/raw/a_csv'
  - stacks:
    - airflow3*
    cases:
    - openlineage/facets
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a_csv,PROD)
    violations:
    - 'missing: object_stores reads s3,lake/raw/a.csv'
    - 'wrong: object_stores reads s3,lake/raw/a_csv'
- cause: object-names
  reason: Official 1.6 names an OpenLineage object by its key alone, on the platform of its scheme. Lite keeps the
    bucket and says `gcs` and `adls`, where official 1.7 says `gcs` and `abs`.
  where:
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
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    cases:
    - openlineage/other-stores
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:abfss,p/x,PROD): urn:li:dataset:(urn:li:dataPlatform:adls,cont@acct.dfs.core.windows.net/p/x,PROD)
  - stacks:
    - airflow3*
    cases:
    - openlineage/other-stores
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:abs,cont@acct.dfs.core.windows.net/p/x,PROD): urn:li:dataset:(urn:li:dataPlatform:adls,cont@acct.dfs.core.windows.net/p/x,PROD)
  - stacks:
    - airflow2.11-ol2.11-warehouses
    cases:
    - google/bigquery-jobs
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:gs,raw/orders.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,lake/raw/orders.csv,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes
    - listener/facet-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/abfs,PROD): urn:li:dataset:(urn:li:dataPlatform:adls,box@acct.dfs.core.windows.net/abfs,PROD)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/abfss,PROD): urn:li:dataset:(urn:li:dataPlatform:adls,box@acct.dfs.core.windows.net/abfss,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/wasb,PROD): urn:li:dataset:(urn:li:dataPlatform:wasb,box@acct.dfs.core.windows.net/wasb,PROD)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/wasbs,PROD): urn:li:dataset:(urn:li:dataPlatform:wasbs,box@acct.dfs.core.windows.net/wasbs,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3n/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:s3n,lake/s3n/orders,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes-dev
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/abfs,DEV): urn:li:dataset:(urn:li:dataPlatform:adls,box@acct.dfs.core.windows.net/abfs,DEV)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/abfss,DEV): urn:li:dataset:(urn:li:dataPlatform:adls,box@acct.dfs.core.windows.net/abfss,DEV)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/wasb,DEV): urn:li:dataset:(urn:li:dataPlatform:wasb,box@acct.dfs.core.windows.net/wasb,DEV)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/wasbs,DEV): urn:li:dataset:(urn:li:dataPlatform:wasbs,box@acct.dfs.core.windows.net/wasbs,DEV)
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3n/orders,DEV): urn:li:dataset:(urn:li:dataPlatform:s3n,lake/s3n/orders,DEV)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/facet-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:S3,/slashes/,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/slashes,PROD)
      urn:li:dataset:(urn:li:dataPlatform:abfs,abfs,PROD): urn:li:dataset:(urn:li:dataPlatform:adls,box@acct.dfs.core.windows.net/abfs,PROD)
      urn:li:dataset:(urn:li:dataPlatform:abfss,abfss,PROD): urn:li:dataset:(urn:li:dataPlatform:adls,box@acct.dfs.core.windows.net/abfss,PROD)
      urn:li:dataset:(urn:li:dataPlatform:gcs,gcs/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,lake/gcs/orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:gs,gs/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,lake/gs/orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:gs,out/,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,lake/out,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,s3/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3/orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3a,s3a/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3a/orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3n,s3n/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3n/orders,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/facet-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/wasb,PROD): urn:li:dataset:(urn:li:dataPlatform:wasb,wasb,PROD)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/wasbs,PROD): urn:li:dataset:(urn:li:dataPlatform:wasbs,wasbs,PROD)
      urn:li:dataset:(urn:li:dataPlatform:dbfs,mnt/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:dbfs,/mnt/orders,PROD)
- cause: lower-case
  reason: Lite lower-cases Snowflake and Redshift names from facets, and keeps the `None` that stands for an unknown
    Redshift schema. Official leaves the case and drops the `None`.
  where:
  - cases:
    - openlineage/facets
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:snowflake,DB.SCH.TBL,PROD): urn:li:dataset:(urn:li:dataPlatform:snowflake,db.sch.tbl,PROD)
  - cases:
    - openlineage/other-stores
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:redshift,dev.t,PROD): urn:li:dataset:(urn:li:dataPlatform:redshift,dev.none.t,PROD)
  - cases:
    - snowflake/one-table
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:snowflake,DB.SCH.TBL,PROD): urn:li:dataset:(urn:li:dataPlatform:snowflake,db.sch.tbl,PROD)
  - stacks:
    - airflow2*
    cases:
    - snowflake/with-openlineage
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:snowflake,DB.SCH.TBL,PROD): urn:li:dataset:(urn:li:dataPlatform:snowflake,db.sch.tbl,PROD)
      urn:li:dataset:(urn:li:dataPlatform:snowflake,DB.SCH.TOTALS,PROD): urn:li:dataset:(urn:li:dataPlatform:snowflake,db.sch.totals,PROD)
- cause: snowflake-asset
  reason: Like official, lite names a Snowflake Asset by the path of its URI.
  where:
  - cases:
    - snowflake/one-table
    violations:
    - 'missing: as_asset reads snowflake,db.sch.tbl'
    - 'wrong: as_asset reads snowflake,org-acct/DB/SCH/TBL'
- cause: mysql-names
  reason: Lite has the database in a MySQL name, which official leaves out. Its own parser adds the table again
    in lower case, and it has no setting for the platform of one connection.
  where:
  - cases:
    - mysql/mixed-case
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:mysql,orders,PROD): urn:li:dataset:(urn:li:dataPlatform:mysql,shop.orders,PROD)
    added:
    - urn:li:dataset:(urn:li:dataPlatform:mysql,shop.MixedCase,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:mysql,shop.mixedcase,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,mixed_case,prod),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:mysql,shop.MixedCase,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,mixed_case,prod),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:mysql,shop.mixedcase,PROD)
    - of: urn:li:dataProcessInstance:aef6bea1735d65a64ff8b34e7d701d65
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:mysql,shop.MixedCase,PROD)
    - of: urn:li:dataProcessInstance:aef6bea1735d65a64ff8b34e7d701d65
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:mysql,shop.mixedcase,PROD)
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:mysql,mixedcase,PROD)
    violations:
    - 'wrong: load writes mysql,shop.mixedcase'
  - cases:
    - mysql/starrocks
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:mysql,orders,PROD): urn:li:dataset:(urn:li:dataPlatform:mysql,shop.orders,PROD)
    added:
    - urn:li:dataset:(urn:li:dataPlatform:mysql,shop.Totals,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:mysql,shop.totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,starrocks,prod),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:mysql,shop.Totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,starrocks,prod),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:mysql,shop.totals,PROD)
    - of: urn:li:dataProcessInstance:e3c269f7d2fce68bdef7e9265a83479d
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:mysql,shop.Totals,PROD)
    - of: urn:li:dataProcessInstance:e3c269f7d2fce68bdef7e9265a83479d
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:mysql,shop.totals,PROD)
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:mysql,totals,PROD)
    violations:
    - 'missing: load reads starrocks,eu.default_catalog.shop.orders,DEV'
    - 'missing: load writes starrocks,eu.default_catalog.shop.totals,DEV'
    - 'wrong: load reads mysql,shop.orders'
    - 'wrong: load writes mysql,shop.Totals'
    - 'wrong: load writes mysql,shop.totals'
- cause: failure-erases
  reason: A run that fails writes the lineage that it found, which is none, over what is stored.
  where:
  - cases:
    - openlineage/failure-after-success
    violations:
    - 'erased by a failed run: output urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD) of urn:li:dataJob:(urn:li:dataFlow:(airflow,late_lineage,prod),load)'
- cause: late-facets
  reason: When a task ends, lite asks again for the facets of its start. Official does not on Airflow 3 or with
    the legacy extractors, and so misses what the task learned.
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
    - of: urn:li:dataProcessInstance:9344862caa1a8178c5f8d928990c0257
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD)
- cause: quoted-case
  reason: Lite keeps the case of a quoted Postgres table. Official lower-cases it.
  where:
  - cases:
    - postgres/mixed-case
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.mixedcase,PROD): urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.MixedCase,PROD)
- cause: all-statements
  reason: Lite parses every statement of a list. Official parses only the first.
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
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/cluster
    added:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,DEV)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,DEV),sql)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,DEV)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,DEV),sql)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,DEV)
    - of: urn:li:dataProcessInstance:6359b44e782e8b63553106fed8f843f6
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,DEV)
    - of: urn:li:dataProcessInstance:6359b44e782e8b63553106fed8f843f6
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,DEV)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/every-task
    - listener/no-assets
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    - listener/platform-instance
    added:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/every-task
    - listener/no-assets
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/every-task
    - listener/no-assets
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    - listener/platform-instance
    added:
    - of: urn:li:dataProcessInstance:2e82c6d8201f0054ba35a50741c02a81
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataProcessInstance:2e82c6d8201f0054ba35a50741c02a81
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/platform-instance
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.every_task,prod),sql)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.every_task,prod),sql)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
- cause: sqlite-schema
  reason: Official puts a schema `public`, which SQLite does not have, in front of a table, and on Airflow 3 the
    database file's name too. Lite uses the bare table name.
  where:
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - sqlite/insert-select
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:sqlite,public.orders,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:sqlite,public.totals,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,totals,PROD)
  - stacks:
    - airflow3*
    cases:
    - sqlite/insert-select
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:sqlite,shop.public.orders,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:sqlite,shop.public.totals,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,totals,PROD)
- cause: sqlite-unparsed
  reason: The SQLite hook has no OpenLineage support, so on Airflow 2 official finds no tables when it uses the
    provider. Lite's own parser finds them.
  where:
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - sqlite/insert-select
    added:
    - urn:li:dataset:(urn:li:dataPlatform:sqlite,orders,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:sqlite,totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),create_orders)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),create_totals)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),fill_totals)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),fill_totals)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,totals,PROD)
    - of: urn:li:dataProcessInstance:2b539a9111a85425e1c7f24645a3dea0
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,orders,PROD)
    - of: urn:li:dataProcessInstance:2d4fd5c832ce6c0ea07823867ae5e480
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,orders,PROD)
    - of: urn:li:dataProcessInstance:2d4fd5c832ce6c0ea07823867ae5e480
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,totals,PROD)
    - of: urn:li:dataProcessInstance:a9386df0d762bab0e49cdf17ad91188d
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,totals,PROD)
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
- cause: secret-in-sql
  reason: It sends the rendered SQL in the job's properties, without masking the secrets in it.
  where:
  - cases:
    - postgres/secrets
    violations:
    - a secret is sent in dataJobInfo
- cause: thread-per-call
  reason: It starts a thread for each call of the listener, with no limit, and they pile up behind a slow GMS.
  where:
  - cases:
    - outage/airflow-backlog
    violations:
    - a process has more than 20 threads
- cause: mapped-overwrite
  reason: Each copy of a mapped task writes its own lineage over that of the others, as with official.
  where:
  - cases:
    - airflow/mapped-chain
    violations:
    - 'missing: load writes postgres,shop.public.sales_eu'
- cause: urn-strings
  reason: Lite takes a plain URN as an inlet or outlet, and official does not. On Airflow 2 it misses the inlet,
    which Airflow has removed by then.
  where:
  - stacks:
    - airflow3*
    cases:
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
  - stacks:
    - airflow2*
    cases:
    - airflow/urn-strings
    added:
    - urn:li:dataset:(urn:li:dataPlatform:hive,legacy.totals,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,urn_strings,prod),load)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:hive,legacy.totals,PROD)
    - of: urn:li:dataProcessInstance:b1b3f1f2faa13c0ec527c2d13e8c9d72
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:hive,legacy.totals,PROD)
    violations:
    - 'missing: load reads hive,legacy.visits'
- cause: namesakes
  reason: For a table without a schema, provider 1.7.0 lists the table of that name in every schema, and lite takes
    them all.
  where:
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - postgres/cte
    added:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,cte,prod),load)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    - of: urn:li:dataProcessInstance:ec341a57f24052a1024a0c78cd025e87
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    violations:
    - 'wrong: load reads postgres,shop.archive.orders'
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - postgres/dev-cluster
    added:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,DEV)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.dev_cluster,DEV),load)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,DEV)
    - of: urn:li:dataProcessInstance:2f01357b90d9317b56df305f59cee176
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,DEV)
    violations:
    - 'wrong: load reads postgres,shop.archive.orders,DEV'
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - postgres/insert-select
    added:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),load)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    - of: urn:li:dataProcessInstance:5e7dfd8129d21be35e075e0f7edc764d
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    violations:
    - 'wrong: load reads postgres,shop.archive.orders'
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - postgres/merge
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,merge,prod),load)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    - of: urn:li:dataProcessInstance:5ab792a1b0c355ab464647ac6bad6e3a
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    violations:
    - 'wrong: load reads postgres,shop.archive.orders'
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - postgres/parser-off
    violations:
    - 'wrong: load reads postgres,shop.archive.orders'
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - postgres/several-statements
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,several_statements,prod),load)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    - of: urn:li:dataProcessInstance:e2e8a087f8547602dbb51580f4d962ef
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    violations:
    - 'wrong: load reads postgres,shop.archive.orders'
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
- cause: erases-others
  reason: It replaces the whole of a flow's and a job's owners, tags and lineage, with what people and other producers
    added.
  where:
  - stacks:
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    - airflow3.4-ol2.20
    cases:
    - airflow/set-by-hand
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
- cause: gives-up
  reason: It gives a write up after a few 503s, though it could still wait.
  where:
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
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
    - airflow3.4-ol2.20-warehouses
    cases:
    - snowflake/one-table
    violations:
    - there are more queries on the history than 0
  - stacks:
    - airflow2.11-ol2.11-warehouses
    - airflow3.4-ol2.20-warehouses
    cases:
    - snowflake/with-openlineage
    violations:
    - there are more OpenLineage events than 4
    - there are more queries on the history than 1
- cause: no-bigquery-parser
  reason: Lite takes a BigQuery job's tables from the provider alone. Official 1.7 also parses its SQL.
  where:
  - stacks:
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-jobs
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.d,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.e,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.d_yyyymmdd,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.e,PROD)
- cause: alias-inlet
  reason: Official makes a dataset of an alias that is an inlet. Lite does not.
  where:
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:airflow,exports,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes-dev
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:airflow,exports,DEV)
- cause: failed-sql
  reason: Lite parses the SQL of a task that failed before its query. Official has no tables then.
  where:
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/athena-unreachable
    added:
    - urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,athena_unreachable,prod),no_connection)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,athena_unreachable,prod),no_connection)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
    - of: urn:li:dataProcessInstance:197a058ab66da05af873b006b5ee9d9a
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD)
    - of: urn:li:dataProcessInstance:197a058ab66da05af873b006b5ee9d9a
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
- cause: no-cleanup
  reason: Lite does not soft-delete removed flows and jobs.
  where:
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/cleanup
    missing:
    - of: urn:li:dataFlow:(airflow,gone,prod)
      edge: removed
      to: soft-deleted
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,gone,prod),load)
      edge: removed
      to: soft-deleted
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,kept,prod),removed)
      edge: removed
      to: soft-deleted
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/cleanup-instance
    missing:
    - of: urn:li:dataFlow:(airflow,emea.gone,DEV)
      edge: removed
      to: soft-deleted
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.gone,DEV),load)
      edge: removed
      to: soft-deleted
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.kept,DEV),removed)
      edge: removed
      to: soft-deleted
- cause: odd-facets
  reason: Lite keeps an empty part of a name and BigQuery's hidden datasets. When an operator's facets raise, it
    loses the task's declared outlets too.
  where:
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/facet-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:trino,hive.orders,PROD): urn:li:dataset:(urn:li:dataPlatform:trino,hive..orders,PROD)
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:hive,marts.b,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/facet-schemes
    added:
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme._results.anon,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme._script.anon,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme/_script/slashed,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),tables)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme._script.anon,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),tables)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme/_script/slashed,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),tables)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme._results.anon,PROD)
    - of: urn:li:dataProcessInstance:5a8b98d238ca4fc4143c96406472f258
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme._script.anon,PROD)
    - of: urn:li:dataProcessInstance:5a8b98d238ca4fc4143c96406472f258
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme/_script/slashed,PROD)
    - of: urn:li:dataProcessInstance:5a8b98d238ca4fc4143c96406472f258
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme._results.anon,PROD)
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:hive,raw.b,PROD)
- cause: no-parser-patch
  reason: Official answers an operator that calls OpenLineage's parser with no `DatabaseInfo`. With lite that call
    fails.
  where:
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/odd-sql
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:mysql,crm.sales.orders,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:mysql,crm.sales.totals,PROD)
- cause: sync-writes
  reason: Its writes are synchronous by default.
  where:
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/task-details
    violations:
    - not every write is async
- cause: sqlite-in-memory
  reason: Official finds no table on a SQLite connection that names no file. Lite's own parser finds it.
  where:
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/odd-sql
    added:
    - urn:li:dataset:(urn:li:dataPlatform:sqlite,t,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,odd_sql,prod),in_memory)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,t,PROD)
    - of: urn:li:dataProcessInstance:de5e49d89fc26e74301aa1f3699852ae
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,t,PROD)
