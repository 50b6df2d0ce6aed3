format: 1
divergences:
- cause: marker-tag
  reason: Lite puts a tag of its own name on every flow and job (its setting emitted_by_tag).
  where:
  - cases:
    - '*'
    - '!airflow/kill-switch'
    added:
    - urn:li:tag:datahub-airflow-plugin-lite
    - edge: tag
      to: urn:li:tag:datahub-airflow-plugin-lite
- cause: no-column-lineage
  reason: Lite has no column lineage. Official derives it from SQL.
  where:
  - stacks:
    - '!airflow2.11-ol2.11'
    cases:
    - amazon/athena
    - sqlite/insert-select
    lacks: column-lineage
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
- cause: file-leading-slash
  reason: Official 1.7 keeps the leading slash of a file:// Asset. Lite drops it, as official 1.6 does.
  where:
  - stacks:
    - airflow3.*
    cases:
    - airflow/asset-uris
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:file,/data/in.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
- cause: facet-bucket
  reason: Official 1.6 names an OpenLineage object by its key alone, and calls the GCS platform `gs`. Lite keeps
    the bucket and says `gcs`.
  where:
  - stacks:
    - airflow2.*
    cases:
    - openlineage/facets
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:gs,p/x,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,bkt/p/x,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,curated/a,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/curated/a,PROD)
- cause: s3-extension
  reason: Lite turns the dot before an S3 object's extension into an underscore, as DataHub's Glue source does.
    Official keeps the dot (and 1.6 also drops the bucket).
  where:
  - stacks:
    - airflow2.*
    cases:
    - openlineage/facets
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3,raw/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a_csv,PROD)
  - stacks:
    - airflow3.*
    cases:
    - openlineage/facets
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/raw/a_csv,PROD)
- cause: snowflake-case
  reason: Lite lower-cases Snowflake names from facets. Official leaves them as OpenLineage gives them.
  where:
  - cases:
    - openlineage/facets
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:snowflake,DB.SCH.TBL,PROD): urn:li:dataset:(urn:li:dataPlatform:snowflake,db.sch.tbl,PROD)
- cause: athena-catalog
  reason: Official keeps the catalog that the provider puts in front of an Athena table. Lite names it database.table.
  where:
  - stacks:
    - '!airflow2.9-ol1.7'
    cases:
    - amazon/athena
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.other.s,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD)
- cause: athena-named-twice
  reason: Official 1.7 also parses the query itself, and gives each table a second URN with the task's database
    in front. Lite has one URN for each.
  where:
  - stacks:
    - airflow3.*
    cases:
    - amazon/athena
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,dw.dw.t,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
      urn:li:dataset:(urn:li:dataPlatform:athena,dw.other.s,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD)
- cause: athena-result-location
  reason: Official lists the S3 folder for query results as an output. Lite leaves it out (its setting athena_include_result_location).
  where:
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - amazon/athena
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,/athena/,PROD)
  - stacks:
    - airflow3.*
    cases:
    - amazon/athena
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,results/athena,PROD)
- cause: sqlite-schema
  reason: Official puts a schema `public`, which SQLite does not have, in front of a table, and 1.7 the database
    file's name too. Lite uses the bare table name.
  where:
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - sqlite/insert-select
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:sqlite,public.orders,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:sqlite,public.totals,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,totals,PROD)
  - stacks:
    - airflow3.*
    cases:
    - sqlite/insert-select
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:sqlite,shop.public.orders,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:sqlite,shop.public.totals,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,totals,PROD)
- cause: sqlite-unparsed
  reason: The SQLite hook has no OpenLineage support, so official 1.6 finds no tables when it uses the provider.
    Lite's own parser finds them.
  where:
  - stacks:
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
