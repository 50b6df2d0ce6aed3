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
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/all-statements
    - listener/every-task
    - listener/no-athena-extractor
    - listener/no-extractors
    - listener/no-materializing
    - listener/no-owners
    - listener/no-parser-patch
    - listener/no-tags
    added:
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),alias)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
    - of: urn:li:dataProcessInstance:8f53e4668192de84bf2e58f7749aab5b
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/cluster
    added:
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,DEV)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,DEV),alias)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,DEV)
    - of: urn:li:dataProcessInstance:ab6a77a5a79a65b77ce13e779c8b74ce
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,DEV)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/no-executions
    added:
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),alias)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/platform-instance
    added:
    - urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.every_task,prod),alias)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
    - of: urn:li:dataProcessInstance:af59c7c1d087b84184ee1ade3871b12e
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
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/failure-without-thread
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
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/no-rendering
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
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - amazon/athena
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,/athena/,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/all-statements
    - listener/every-task
    - listener/no-assets
    - listener/no-athena-extractor
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-parser-patch
    - listener/no-tags
    - listener/platform-instance
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,/athena/,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/cluster
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,/athena/,DEV)
  - stacks:
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - amazon/athena
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,results/athena,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/all-statements
    - listener/every-task
    - listener/no-assets
    - listener/no-athena-extractor
    - listener/no-executions
    - listener/no-extractors
    - listener/no-materializing
    - listener/no-owners
    - listener/no-parser-patch
    - listener/no-tags
    - listener/platform-instance
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,results/athena,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/cluster
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:s3,results/athena,DEV)
- cause: athena-names
  reason: DataHub's Athena source names a table database.table in lower case. Official keeps the provider's catalog
    and case, and on Airflow 3 adds a second URN with the task's database in front.
  where:
  - cases:
    - openlineage/athena-names
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.Lake.Events,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,lake.events,PROD)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - amazon/athena
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.other.s,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/all-statements
    - listener/every-task
    - listener/no-assets
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-parser-patch
    - listener/no-tags
    - listener/platform-instance
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.s,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD)
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/cluster
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.s,DEV): urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,DEV)
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,DEV): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,DEV)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/no-athena-extractor
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.s,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD)
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
  - stacks:
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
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
    - airflow3.4-ol2.20
    cases:
    - listener/all-statements
    - listener/every-task
    - listener/no-assets
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-parser-patch
    - listener/no-tags
    - listener/platform-instance
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.s,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,PROD)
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
    - listener/no-extractors
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.s,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD)
      urn:li:dataset:(urn:li:dataPlatform:athena,AwsDataCatalog.dw.t,PROD): urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
- cause: guessed-columns
  reason: The INSERT lists no columns, and no schema of its table fits it. Official takes the selected names for
    the table's. We send no edge that is a guess.
  where:
  - stacks:
    - airflow3.4-ol2.20-teradata
    cases:
    - teradata/dev-all-statements
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,marts.a,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,marts.b,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,marts.d,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,marts.totals,DEV),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,marts.totals,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,raw.a,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,raw.b,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,raw.d,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,raw.orders,DEV),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,raw.orders,DEV),id)
  - stacks:
    - airflow3.4-ol2.20-teradata
    cases:
    - teradata/statements
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,marts.a,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,marts.d,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,marts.totals,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,marts.totals,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,raw.a,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,raw.d,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,raw.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,raw.orders,PROD),id)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/all-statements
    - listener/every-task
    - listener/no-assets
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-parser-patch
    - listener/no-tags
    - listener/platform-instance
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD),id)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/cluster
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,DEV),id)
  - stacks:
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-dev-script
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.a,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.b,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.e,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.a,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.b,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.e,DEV),id)
  - stacks:
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-jobs
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.e,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.e,PROD),id)
- cause: column-does-not-exist
  reason: Official's edge leads to no column of the target, as it is named after the selected expression, or it
    lacks one of its ends. We send the edge to the column that is filled.
  where:
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - postgres/cte
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),amount)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - postgres/dev-cluster
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,DEV),SUM%28"o"."amount"%29)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - postgres/insert-select
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),SUM%28"o"."amount"%29)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - postgres/secrets
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),name)
  - stacks:
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - sqlite/insert-select
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),SUM%28"orders"."amount"%29)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),create_orders)
      edge: column
      to: ''
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD),amount)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),create_orders)
      edge: column
      to: ''
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD),customer)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),create_totals)
      edge: column
      to: ''
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),customer)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),create_totals)
      edge: column
      to: ''
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),total)
  - stacks:
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-destination
    missing:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_destination,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),amount)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_destination,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),id)
  - stacks:
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-jobs
    missing:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),destination)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,PROD),id)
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
    - kafka/facets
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
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:snowflake,acct/SHOP/RAW/ORDERS,PROD): urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes-dev
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:snowflake,acct/SHOP/RAW/ORDERS,DEV): urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,DEV)
- cause: file-names
  reason: DataHub's source for local files drops the first slash. Official keeps it, but for Assets in 1.6, and
    by default 1.7 leaves out files from OpenLineage. We keep them, and a file on another host has that host in
    its name. With `normalize_object_storage_urns = false` they keep the slash, as official's would.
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
    - dagster1.13
    - dagster1.13-newest
    cases:
    - sensor/stores
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:file,/data/orders/read,PROD): urn:li:dataset:(urn:li:dataPlatform:file,data/orders/read,PROD)
      urn:li:dataset:(urn:li:dataPlatform:file,/data/orders/written,PROD): urn:li:dataset:(urn:li:dataPlatform:file,data/orders/written,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/facet-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:file,/data/in.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
      urn:li:dataset:(urn:li:dataPlatform:file,/data/out.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:file,nas/data/out.csv,PROD)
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
    - airflow3.4-ol2.20
    cases:
    - listener/facet-schemes
    added:
    - urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),stores)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
    - of: urn:li:dataProcessInstance:95e8ee471c492dd002097f18a566c0f7
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:file,nas/data/out.csv,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),stores)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:file,nas/data/out.csv,PROD)
    - of: urn:li:dataProcessInstance:95e8ee471c492dd002097f18a566c0f7
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:file,nas/data/out.csv,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/hidden-datasets
    - listener/hidden-prefix
    added:
    - urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),stores)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
    - of: urn:li:dataProcessInstance:95e8ee471c492dd002097f18a566c0f7
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:file,nas/data/out.csv,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),stores)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:file,nas/data/out.csv,PROD)
    - of: urn:li:dataProcessInstance:95e8ee471c492dd002097f18a566c0f7
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:file,nas/data/out.csv,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/local-files
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:file,/data/in.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:file,data/in.csv,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/raw-object-names
    added:
    - urn:li:dataset:(urn:li:dataPlatform:file,/,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:file,/data/in.csv,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:file,/data/out.csv,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),stores)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:file,/,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),stores)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:file,/data/in.csv,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),stores)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:file,/data/out.csv,PROD)
    - of: urn:li:dataProcessInstance:95e8ee471c492dd002097f18a566c0f7
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:file,/,PROD)
    - of: urn:li:dataProcessInstance:95e8ee471c492dd002097f18a566c0f7
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:file,/data/in.csv,PROD)
    - of: urn:li:dataProcessInstance:95e8ee471c492dd002097f18a566c0f7
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:file,/data/out.csv,PROD)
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
    - airflow2.11-ol2.11-kafka
    cases:
    - openlineage/facets
    - kafka/facets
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
  - stacks:
    - dagster1.13
    - dagster1.13-newest
    cases:
    - sensor/stores
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:abfss,/orders/read,PROD): urn:li:dataset:(urn:li:dataPlatform:abs,box/orders/read,PROD)
      urn:li:dataset:(urn:li:dataPlatform:abfss,/orders/written,PROD): urn:li:dataset:(urn:li:dataPlatform:abs,box/orders/written,PROD)
      urn:li:dataset:(urn:li:dataPlatform:gcs,/gs/orders/read,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,lake/gs/orders/read,PROD)
      urn:li:dataset:(urn:li:dataPlatform:gcs,/gs/orders/written,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,lake/gs/orders/written,PROD)
      urn:li:dataset:(urn:li:dataPlatform:hdfs,/hdfs/orders/read,PROD): urn:li:dataset:(urn:li:dataPlatform:hdfs,hdfs/orders/read,PROD)
      urn:li:dataset:(urn:li:dataPlatform:hdfs,/hdfs/orders/written,PROD): urn:li:dataset:(urn:li:dataPlatform:hdfs,hdfs/orders/written,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,/s3/orders/read,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3/orders/read,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,/s3/orders/written,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3/orders/written,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,/s3a/orders/read,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3a/orders/read,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,/s3a/orders/written,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3a/orders/written,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,/s3n/orders/read,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3n/orders/read,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,/s3n/orders/written,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3n/orders/written,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/asset-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3n,lake/s3n/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3n/orders,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/asset-schemes-dev
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:s3n,lake/s3n/orders,DEV): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3n/orders,DEV)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/facet-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:S3,/slashes/,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/slashes,PROD)
      urn:li:dataset:(urn:li:dataPlatform:abfs,abfs,PROD): urn:li:dataset:(urn:li:dataPlatform:abs,box/abfs,PROD)
      urn:li:dataset:(urn:li:dataPlatform:abfss,abfss,PROD): urn:li:dataset:(urn:li:dataPlatform:abs,box/abfss,PROD)
      urn:li:dataset:(urn:li:dataPlatform:dbfs,/mnt/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:dbfs,mnt/orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:gcs,gcs/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,lake/gcs/orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:gs,gs/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,lake/gs/orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:gs,out/,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,lake/out,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3,s3/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3/orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3a,s3a/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3a/orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:s3n,s3n/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,lake/s3n/orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:wasb,wasb,PROD): urn:li:dataset:(urn:li:dataPlatform:abs,box/wasb,PROD)
      urn:li:dataset:(urn:li:dataPlatform:wasbs,wasbs,PROD): urn:li:dataset:(urn:li:dataPlatform:abs,box/wasbs,PROD)
  - stacks:
    - airflow2.11-ol2.11-warehouses
    cases:
    - google/bigquery-dev-script
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:gs,raw/orders.csv,DEV): urn:li:dataset:(urn:li:dataPlatform:gcs,lake/raw/orders.csv,DEV)
  - stacks:
    - airflow2.11-ol2.11-warehouses
    cases:
    - google/bigquery-jobs
    - google/bigquery-no-extractor
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:gs,raw/orders.csv,PROD): urn:li:dataset:(urn:li:dataPlatform:gcs,lake/raw/orders.csv,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes
    - listener/facet-schemes
    - listener/hidden-datasets
    - listener/hidden-prefix
    - listener/local-files
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/abfs,PROD): urn:li:dataset:(urn:li:dataPlatform:abs,box/abfs,PROD)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/abfss,PROD): urn:li:dataset:(urn:li:dataPlatform:abs,box/abfss,PROD)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/wasb,PROD): urn:li:dataset:(urn:li:dataPlatform:abs,box/wasb,PROD)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/wasbs,PROD): urn:li:dataset:(urn:li:dataPlatform:abs,box/wasbs,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes-dev
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/abfs,DEV): urn:li:dataset:(urn:li:dataPlatform:abs,box/abfs,DEV)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/abfss,DEV): urn:li:dataset:(urn:li:dataPlatform:abs,box/abfss,DEV)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/wasb,DEV): urn:li:dataset:(urn:li:dataPlatform:abs,box/wasb,DEV)
      urn:li:dataset:(urn:li:dataPlatform:abs,box@acct.dfs.core.windows.net/wasbs,DEV): urn:li:dataset:(urn:li:dataPlatform:abs,box/wasbs,DEV)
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
  - stacks:
    - airflow2.11-ol2.11-warehouses
    - airflow3.4-ol2.20-warehouses
    cases:
    - mysql/starrocks
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:mysql,orders,PROD): urn:li:dataset:(urn:li:dataPlatform:starrocks,eu.default_catalog.shop.orders,DEV)
      urn:li:dataset:(urn:li:dataPlatform:mysql,totals,PROD): urn:li:dataset:(urn:li:dataPlatform:starrocks,eu.default_catalog.shop.totals,DEV)
- cause: first-statement-only
  reason: Official parses only the first statement of a list.
  where:
  - stacks:
    - airflow3.4-ol2.20-teradata
    cases:
    - teradata/statements
    added:
    - urn:li:dataset:(urn:li:dataPlatform:teradata,marts.b,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:teradata,raw.b,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,statements,prod),several)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:teradata,raw.b,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,statements,prod),several)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:teradata,marts.b,PROD)
    - of: urn:li:dataProcessInstance:e82bdcf7d5a4db5fd678bd92d8056b02
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:teradata,raw.b,PROD)
    - of: urn:li:dataProcessInstance:e82bdcf7d5a4db5fd678bd92d8056b02
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:teradata,marts.b,PROD)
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
    - listener/no-athena-extractor
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    added:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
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
    - listener/no-executions
    added:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/no-parser-patch
    added:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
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
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.every_task,prod),sql)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.every_task,prod),sql)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD)
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD)
- cause: sqlite-names
  reason: Official names a table in a schema `public`, which SQLite has not, on Airflow 3 with the file's name in
    front, and on Airflow 2 with the provider finds none. SQLite's schema is `main`.
  where:
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - sqlite/insert-select
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:sqlite,public.orders,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:sqlite,public.totals,PROD): urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow2.11-ol2.11-kafka
    cases:
    - sqlite/insert-select
    - kafka/columns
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
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    - airflow3.4-ol2.20-kafka
    cases:
    - sqlite/insert-select
    - kafka/columns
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
  - stacks:
    - dagster1.10
    - dagster1.11
    - dagster1.12
    - dagster1.13
    - dagster1.13-newest
    - dagster1.7
    - dagster1.9
    cases:
    - dagster/sql-metadata
    rewritten:
      urn:li:query:dagster_33587ff38649a498d49c5331ed36b9c82a9f77574c598d65da4968ecfb49ede8: urn:li:query:dagster_a2c45b63a5dc60357ce79e12f0ce6f6179bedbfcde3197c6fa83b8a45f830426
  - stacks:
    - dagster1.13
    - dagster1.13-newest
    cases:
    - sensor/env
    rewritten:
      urn:li:query:dagster_21531d5cd5abbe61f4db093f707560191d581d71e3af71047566811698f62743: urn:li:query:dagster_29165134024f22091f65594199f979aa584bb77848c768361a4096eed7de0aef
    added:
    - urn:li:query:dagster_8c68b16b0977d1b0bdda93518d13dba35e2263ab9a5e03fc27479f791f8fc1e7
    - of: urn:li:query:dagster_8c68b16b0977d1b0bdda93518d13dba35e2263ab9a5e03fc27479f791f8fc1e7
      edge: subject
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.totals,DEV)
    - of: urn:li:query:dagster_8c68b16b0977d1b0bdda93518d13dba35e2263ab9a5e03fc27479f791f8fc1e7
      edge: subject
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,DEV)
    - of: urn:li:query:dagster_8c68b16b0977d1b0bdda93518d13dba35e2263ab9a5e03fc27479f791f8fc1e7
      edge: subject
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,DEV)
    missing:
    - urn:li:query:dagster_61c430d5cee649d0b8a9b259b9f623e9110e1ef9227e920d71362a5014ffd3d0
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
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/cleanup-instance
    rewritten:
      urn:li:dataProcessInstance:5fb3d97737e1f0002bbc6ff46ab233ad: urn:li:dataProcessInstance:1cd55fee2799f00fc64bf16e6038d4a2
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/platform-instance
    rewritten:
      urn:li:dataProcessInstance:1d10f8a5f3d0c04ef7153a4d6d1c4ae2: urn:li:dataProcessInstance:a5bbbed483fa243e99c89b4ef85ad145
      urn:li:dataProcessInstance:a70c13f7b5607e6ea4ecd95391f07a50: urn:li:dataProcessInstance:e7248797f068c528eca030aafce6f187
      urn:li:dataProcessInstance:eaae3278d085915b04d3e400a0c22001: urn:li:dataProcessInstance:1841b635ea1276438cb6c144413e259b
    added:
    - urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
    - urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.every_task,prod),sql)
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: parent
      to: urn:li:dataPlatformInstance:(urn:li:dataPlatform:airflow,emea)
    - of: urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD)
    - of: urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
    - of: urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.every_task,prod),athena)
    - of: urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
      edge: parent
      to: urn:li:dataPlatformInstance:(urn:li:dataPlatform:airflow,emea)
    - urn:li:dataProcessInstance:af59c7c1d087b84184ee1ade3871b12e
    - of: urn:li:dataProcessInstance:af59c7c1d087b84184ee1ade3871b12e
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:af59c7c1d087b84184ee1ade3871b12e
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/index,PROD)
    - of: urn:li:dataProcessInstance:af59c7c1d087b84184ee1ade3871b12e
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.every_task,prod),alias)
    - of: urn:li:dataProcessInstance:af59c7c1d087b84184ee1ade3871b12e
      edge: parent
      to: urn:li:dataPlatformInstance:(urn:li:dataPlatform:airflow,emea)
    missing:
    - urn:li:dataProcessInstance:27c6a5aff1b1cefa518a9c5898999727
    - urn:li:dataProcessInstance:2e82c6d8201f0054ba35a50741c02a81
    - urn:li:dataProcessInstance:8f53e4668192de84bf2e58f7749aab5b
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/platform-instance
    rewritten:
      urn:li:dataProcessInstance:1d10f8a5f3d0c04ef7153a4d6d1c4ae2: urn:li:dataProcessInstance:a5bbbed483fa243e99c89b4ef85ad145
      urn:li:dataProcessInstance:a70c13f7b5607e6ea4ecd95391f07a50: urn:li:dataProcessInstance:e7248797f068c528eca030aafce6f187
      urn:li:dataProcessInstance:eaae3278d085915b04d3e400a0c22001: urn:li:dataProcessInstance:1841b635ea1276438cb6c144413e259b
      urn:li:dataProcessInstance:8f53e4668192de84bf2e58f7749aab5b: urn:li:dataProcessInstance:af59c7c1d087b84184ee1ade3871b12e
    added:
    - urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
    - urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD)
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.every_task,prod),sql)
    - of: urn:li:dataProcessInstance:7c867ee3faa6b7096b8c1ecce583b7bf
      edge: parent
      to: urn:li:dataPlatformInstance:(urn:li:dataPlatform:airflow,emea)
    - of: urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.s,PROD)
    - of: urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
      edge: outcome
      to: STARTED, SUCCESS
    - of: urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD)
    - of: urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.every_task,prod),athena)
    - of: urn:li:dataProcessInstance:c11aced45769b060a4fca5208a4392a0
      edge: parent
      to: urn:li:dataPlatformInstance:(urn:li:dataPlatform:airflow,emea)
    missing:
    - urn:li:dataProcessInstance:27c6a5aff1b1cefa518a9c5898999727
    - urn:li:dataProcessInstance:2e82c6d8201f0054ba35a50741c02a81
- cause: erases-others
  reason: Official erases the seeded owners, tags and edges. We keep them.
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
- cause: malformed-job
  reason: Official raises on a BigQuery job whose `query` is no mapping, and sends no run for it.
  where:
  - stacks:
    - airflow2.11-ol2.11-warehouses
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-dev-script
    added:
    - urn:li:dataProcessInstance:141ed3197336b5a7fcd0a46fc7c60b50
    - of: urn:li:dataProcessInstance:141ed3197336b5a7fcd0a46fc7c60b50
      edge: outcome
      to: FAILURE
    - of: urn:li:dataProcessInstance:141ed3197336b5a7fcd0a46fc7c60b50
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,DEV),malformed)
  - stacks:
    - airflow2.11-ol2.11-warehouses
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-jobs
    - google/bigquery-no-extractor
    added:
    - urn:li:dataProcessInstance:205e9491144c13bcadca5c212b03219a
    - of: urn:li:dataProcessInstance:205e9491144c13bcadca5c212b03219a
      edge: outcome
      to: FAILURE
    - of: urn:li:dataProcessInstance:205e9491144c13bcadca5c212b03219a
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),malformed)
- cause: bigquery-columns
  reason: We send the column lineage that the provider gives for a load or copy job. Official does not.
  where:
  - stacks:
    - airflow2.11-ol2.11-warehouses
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-dev-script
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.archive.orders,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:gcs,lake/raw/orders.csv,DEV),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,DEV),copy)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,DEV),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.archive.orders,DEV),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,DEV),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:gcs,lake/raw/orders.csv,DEV),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,DEV),id)
  - stacks:
    - airflow2.11-ol2.11-warehouses
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-jobs
    - google/bigquery-no-extractor
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.archive.orders,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:gcs,lake/raw/orders.csv,PROD),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),copy)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.archive.orders,PROD),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:gcs,lake/raw/orders.csv,PROD),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),id)
- cause: leftover-template
  reason: Official renders a template that Airflow has left in the SQL. The database gets it unrendered, and we
    name no table.
  where:
  - stacks:
    - airflow3.4-ol2.20-teradata
    cases:
    - teradata/dev-all-statements
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:teradata,marts.c,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:teradata,raw.c_20240101,DEV)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,marts.c,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,raw.c_20240101,DEV),id)
  - stacks:
    - airflow3.4-ol2.20-teradata
    cases:
    - teradata/statements
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:teradata,marts.c,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:teradata,raw.c_20240101,PROD)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,marts.c,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:teradata,raw.c_20240101,PROD),id)
  - stacks:
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-dev-script
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.d,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.d_yyyymmdd,DEV)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.d,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.d_yyyymmdd,DEV),id)
  - stacks:
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-jobs
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.d,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.d_yyyymmdd,PROD)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.d,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.d_yyyymmdd,PROD),id)
- cause: bigquery-sql
  reason: We read a BigQuery job's whole SQL ourselves. Official has only what the provider reports where its extractor
    is missing, or where the script has several statements.
  where:
  - stacks:
    - airflow2.11-ol2.11-warehouses
    cases:
    - google/bigquery-dev-script
    added:
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.a,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.b,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.e,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.a,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.b,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.e,DEV)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,DEV),bad_template)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.e,DEV)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,DEV),bad_template)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.e,DEV)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,DEV),destination)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,DEV)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,DEV),script)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.a,DEV)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,DEV),script)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.b,DEV)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,DEV),script)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.a,DEV)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,DEV),script)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.b,DEV)
    - of: urn:li:dataProcessInstance:0e46eaceaf740c9f0b84b9040555fc7b
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.e,DEV)
    - of: urn:li:dataProcessInstance:0e46eaceaf740c9f0b84b9040555fc7b
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.e,DEV)
    - of: urn:li:dataProcessInstance:167f139abddfbf9c34e22e27c6ff53a4
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.a,DEV)
    - of: urn:li:dataProcessInstance:167f139abddfbf9c34e22e27c6ff53a4
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.b,DEV)
    - of: urn:li:dataProcessInstance:167f139abddfbf9c34e22e27c6ff53a4
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.a,DEV)
    - of: urn:li:dataProcessInstance:167f139abddfbf9c34e22e27c6ff53a4
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.b,DEV)
    - of: urn:li:dataProcessInstance:38bc7e605667cf08e6407a5eb5f20a4b
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,DEV)
  - stacks:
    - airflow2.11-ol2.11-warehouses
    cases:
    - google/bigquery-jobs
    added:
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.a,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.b,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.a,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.b,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),script)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.a,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),script)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.b,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),script)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.a,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),script)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.b,PROD)
    - of: urn:li:dataProcessInstance:fb9ddde831de325b1a2786b664a1f12a
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.a,PROD)
    - of: urn:li:dataProcessInstance:fb9ddde831de325b1a2786b664a1f12a
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.b,PROD)
    - of: urn:li:dataProcessInstance:fb9ddde831de325b1a2786b664a1f12a
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.a,PROD)
    - of: urn:li:dataProcessInstance:fb9ddde831de325b1a2786b664a1f12a
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.b,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.e,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.e,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),bad_template)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.e,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),bad_template)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.e,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),destination)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,PROD)
    - of: urn:li:dataProcessInstance:07c019356c1a0dbd3d6f34687f04a3ec
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.e,PROD)
    - of: urn:li:dataProcessInstance:07c019356c1a0dbd3d6f34687f04a3ec
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.e,PROD)
    - of: urn:li:dataProcessInstance:fe88bbee0f64e90519595e448d016bc5
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,PROD)
  - stacks:
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-jobs
    added:
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.a,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.b,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.a,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.b,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),script)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.a,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),script)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.b,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),script)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.a,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),script)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.b,PROD)
    - of: urn:li:dataProcessInstance:fb9ddde831de325b1a2786b664a1f12a
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.a,PROD)
    - of: urn:li:dataProcessInstance:fb9ddde831de325b1a2786b664a1f12a
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.b,PROD)
    - of: urn:li:dataProcessInstance:fb9ddde831de325b1a2786b664a1f12a
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.a,PROD)
    - of: urn:li:dataProcessInstance:fb9ddde831de325b1a2786b664a1f12a
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.b,PROD)
- cause: asset-names
  reason: Official names an Asset by the host and the path of its URI. We name it as the platform's ingestion source
    does, without the host.
  where:
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:bigquery,acme/raw/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:hdfs,lake/hdfs/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:hdfs,hdfs/orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:kafka,broker/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:kafka,orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:mysql,db.example:3306/shop/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:mysql,shop.orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:postgres,db.example:5432/shop/public/orders,PROD): urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)
      urn:li:dataset:(urn:li:dataPlatform:postgres,db.example:5432/shop/public/refunds,PROD): urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,PROD)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/asset-schemes-dev
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:bigquery,acme/raw/orders,DEV): urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,DEV)
      urn:li:dataset:(urn:li:dataPlatform:hdfs,lake/hdfs/orders,DEV): urn:li:dataset:(urn:li:dataPlatform:hdfs,hdfs/orders,DEV)
      urn:li:dataset:(urn:li:dataPlatform:kafka,broker/orders,DEV): urn:li:dataset:(urn:li:dataPlatform:kafka,orders,DEV)
      urn:li:dataset:(urn:li:dataPlatform:mysql,db.example:3306/shop/orders,DEV): urn:li:dataset:(urn:li:dataPlatform:mysql,shop.orders,DEV)
      urn:li:dataset:(urn:li:dataPlatform:postgres,db.example:5432/shop/public/orders,DEV): urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,DEV)
      urn:li:dataset:(urn:li:dataPlatform:postgres,db.example:5432/shop/public/refunds,DEV): urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,DEV)
- cause: alias-inlet
  reason: Official makes a dataset of an alias that is an inlet, which nothing writes and no source ingests. We
    name the Asset that was last put behind the alias, and this one has none.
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
- cause: azure-without-container
  reason: Airflow 2 removes the container from an Azure URI. Official then names the object by its account, and
    we send none.
  where:
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/asset-schemes
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:adls,acct.dfs.core.windows.net/abfs,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:adls,acct.dfs.core.windows.net/abfss,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:wasb,acct.dfs.core.windows.net/wasb,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:wasbs,acct.dfs.core.windows.net/wasbs,PROD)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/asset-schemes-dev
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:adls,acct.dfs.core.windows.net/abfs,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:adls,acct.dfs.core.windows.net/abfss,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:wasb,acct.dfs.core.windows.net/wasb,DEV)
    - urn:li:dataset:(urn:li:dataPlatform:wasbs,acct.dfs.core.windows.net/wasbs,DEV)
- cause: no-such-dataset
  reason: Official sends a table whose name is all `None` or lacks a part, the root folder, and tables of hidden
    BigQuery datasets, and keeps slashes in a BigQuery name. Ingestion creates none of them.
  where:
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/facet-schemes
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:trino,None.None,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,_two.parts,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:file,/,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme/_script/slashed,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme._results.anon,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,acme._script.anon,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:trino,hive.orders,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/facet-schemes
    - listener/raw-object-names
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:trino,None.None,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,_two.parts,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:trino,hive.orders,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/hidden-datasets
    - listener/hidden-prefix
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:trino,None.None,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,_two.parts,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:trino,hive.orders,PROD)
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:bigquery,acme/_script/slashed,PROD): urn:li:dataset:(urn:li:dataPlatform:bigquery,acme._script.slashed,PROD)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/local-files
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:trino,None.None,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:file,/,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:bigquery,_two.parts,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:trino,hive.orders,PROD)
- cause: lost-worker
  reason: Official sends nothing of a run or a step that is failed from outside, unless it has the task's own definition.
    We end the run, and keep the job's lineage.
  where:
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/lost-worker
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,lost_worker,prod),stored)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:s3,lake/exports/today,PROD)
    - of: urn:li:dataProcessInstance:953f388acefb3b2bb1d5aa7fc32ebbce
      edge: outcome
      to: STARTED, SUCCESS, FAILURE
    missing:
    - of: urn:li:dataProcessInstance:953f388acefb3b2bb1d5aa7fc32ebbce
      edge: outcome
      to: STARTED, SUCCESS
  - stacks:
    - dagster1.13
    - dagster1.13-newest
    cases:
    - sensor/lost-worker
    added:
    - urn:li:dataProcessInstance:9260fca3f662796760487fae4453156e
    - of: urn:li:dataProcessInstance:9260fca3f662796760487fae4453156e
      edge: outcome
      to: STARTED, FAILURE
    - of: urn:li:dataProcessInstance:9260fca3f662796760487fae4453156e
      edge: parent
      to: urn:li:dataJob:(urn:li:dataFlow:(dagster,prod/totals,PROD),prod/work)
- cause: lacks-parser-patch
  reason: WE LACK THIS. Official answers an operator that calls OpenLineage's parser with no `DatabaseInfo`, and
    has an edge for a constant column. We pass on what the provider gives.
  where:
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/odd-sql
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:mysql,crm.sales.orders,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:mysql,crm.sales.totals,PROD)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:mysql,crm.sales.orders,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:mysql,crm.sales.totals,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.sales.pairs,PROD),one)
- cause: job-group
  reason: Official tags a job with the group of an asset that only has the job's name. We tag it with the groups
    of the assets that it makes.
  where:
  - stacks:
    - dagster1.13
    - dagster1.13-newest
    cases:
    - sensor/lost-worker
    missing:
    - urn:li:tag:asset_group:finance
- cause: observed-table
  reason: With `emit_assets` off, official still makes a Dagster dataset of an observed asset. We name its table.
  where:
  - stacks:
    - dagster1.13
    - dagster1.13-newest
    cases:
    - sensor/no-assets
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:dagster,prod.s3.raw,PROD): urn:li:dataset:(urn:li:dataPlatform:s3,raw,PROD)
- cause: bad-datahub-urn
  reason: Where an asset's `datahub_urn` cannot be used, official takes the table from its key. We name none.
  where:
  - stacks:
    - dagster1.13
    - dagster1.13-newest
    cases:
    - sensor/odd-metadata
    missing:
    - urn:li:dataset:(urn:li:dataPlatform:postgres,bad_urn,PROD)
    - urn:li:dataset:(urn:li:dataPlatform:postgres,number_urn,PROD)
- cause: teradata-schema
  reason: Official leaves the operator's `schema` out of an unqualified Teradata table. We put it in.
  where:
  - stacks:
    - airflow3.4-ol2.20-teradata
    cases:
    - teradata/dev-all-statements
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:teradata,totals,DEV): urn:li:dataset:(urn:li:dataPlatform:teradata,marts.totals,DEV)
  - stacks:
    - airflow3.4-ol2.20-teradata
    cases:
    - teradata/statements
    rewritten:
      urn:li:dataset:(urn:li:dataPlatform:teradata,totals,PROD): urn:li:dataset:(urn:li:dataPlatform:teradata,marts.totals,PROD)
- cause: end-facets-raise
  reason: When an operator's facets for its end raise, official 1.6 loses those for its start too. We keep them.
  where:
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/facet-schemes
    added:
    - urn:li:dataset:(urn:li:dataPlatform:hive,raw.b,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,facet_schemes,prod),raising)
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:hive,raw.b,PROD)
    - of: urn:li:dataProcessInstance:4d96e0c4b66ddd5786c26e562a29f8d6
      edge: input
      to: urn:li:dataset:(urn:li:dataPlatform:hive,raw.b,PROD)
- cause: failed-sql
  reason: We parse the SQL of a task that failed before its query. Official has no tables then.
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
- cause: sqlite-in-memory
  reason: Official finds no table on a SQLite connection that names no file. We name it in the schema `main`.
  where:
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/odd-sql
    added:
    - urn:li:dataset:(urn:li:dataPlatform:sqlite,main.t,PROD)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,odd_sql,prod),in_memory)
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,main.t,PROD)
    - of: urn:li:dataProcessInstance:de5e49d89fc26e74301aa1f3699852ae
      edge: output
      to: urn:li:dataset:(urn:li:dataPlatform:sqlite,main.t,PROD)
- cause: unknown-dialect
  reason: For a dialect that its parser does not know, official has no column lineage. We pass on the provider's.
  where:
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/odd-sql
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:generic,shop.sales.orders,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:generic,shop.sales.totals,PROD),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,odd_sql,prod),no_dialect)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:generic,shop.sales.orders,PROD),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:generic,shop.sales.totals,PROD),id)
- cause: bare-install
  reason: On Airflow 2.9 our cell has no extra `columns`, to prove the bare install. That sends no column lineage
    from SQL.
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
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - postgres/cte
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),name)
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - postgres/dev-cluster
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,DEV),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,DEV),SUM%28"o"."amount"%29)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,DEV),name)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,DEV),name)
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - postgres/insert-select
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),SUM%28"o"."amount"%29)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),name)
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - postgres/mixed-case
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.MixedCase,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.MixedCase,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,PROD),id)
  - stacks:
    - airflow2.9-ol1.7
    cases:
    - postgres/secrets
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),name)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
  - stacks:
    - airflow2.9-ol1.7
    cases:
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
    cases:
    - sqlite/insert-select
    missing:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),SUM%28"orders"."amount"%29)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),total)
- cause: more-columns
  reason: 'We trace columns where official has none or the wrong ones: by position in a known schema, through every
    statement, MERGE and a job''s destination, and in an asset''s SQL.'
  where:
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - amazon/athena
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,athena,prod),insert)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD),amount)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,athena,prod),insert)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,other.s,PROD),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:athena,dw.t,PROD),id)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - postgres/cte
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),total)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,cte,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),total)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,cte,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),total)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - postgres/dev-cluster
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,DEV),total)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.dev_cluster,DEV),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,DEV),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,DEV),total)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - postgres/insert-select
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),total)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),total)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - postgres/merge
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,merge,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),amount)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,merge,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),customer)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),customer)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,merge,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),id)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - postgres/secrets
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,secrets,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - postgres/several-statements
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),total)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,several_statements,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,several_statements,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.refunds,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.totals,PROD),total)
  - stacks:
    - airflow2.10-ol2.0
    - airflow2.11-ol1.8
    - airflow2.11-ol2.11
    cases:
    - sqlite/insert-select
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),customer)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),total)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),fill_totals)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),total)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),fill_totals)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD),customer)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),customer)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/cluster
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,DEV),note)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,DEV),name)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,DEV),sql)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,DEV),name)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,DEV),note)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/every-task
    - listener/no-assets
    - listener/no-athena-extractor
    - listener/no-executions
    - listener/no-materializing
    - listener/no-owners
    - listener/no-tags
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
  - stacks:
    - airflow2.11-ol2.11
    cases:
    - listener/no-parser-patch
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
  - stacks:
    - airflow2.11-ol2.11
    - airflow3.4-ol2.20
    cases:
    - listener/platform-instance
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,emea.every_task,prod),sql)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
  - stacks:
    - airflow2.11-ol2.11-warehouses
    cases:
    - google/bigquery-destination
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.totals,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.totals,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_destination,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.totals,PROD),amount)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_destination,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.totals,PROD),id)
  - stacks:
    - airflow2.11-ol2.11-warehouses
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-dev-script
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.c,DEV),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,DEV),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,DEV),destination)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,DEV),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.c,DEV),id)
  - stacks:
    - airflow2.11-ol2.11-warehouses
    cases:
    - google/bigquery-jobs
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.c,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,PROD),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),destination)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,PROD),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.c,PROD),id)
  - stacks:
    - airflow3.0-ol2.6
    - airflow3.1-ol2.11
    - airflow3.2-ol2.17
    - airflow3.3-ol2.20
    - airflow3.4-ol2.20
    cases:
    - sqlite/insert-select
    added:
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,insert_select,prod),fill_totals)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.orders,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:sqlite,main.totals,PROD),total)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/no-extractors
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
  - stacks:
    - airflow3.4-ol2.20
    cases:
    - listener/no-parser-patch
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.customers,PROD),name)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.audit,PROD),note)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),amount)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,every_task,prod),sql)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:postgres,shop.archive.orders,PROD),id)
  - stacks:
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-destination
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.totals,PROD),amount)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.totals,PROD),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_destination,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.totals,PROD),amount)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_destination,prod),load)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.orders,PROD),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.totals,PROD),id)
  - stacks:
    - airflow3.4-ol2.20-warehouses
    cases:
    - google/bigquery-jobs
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.c,PROD),id)
    - of: urn:li:dataJob:(urn:li:dataFlow:(airflow,bigquery_jobs,prod),destination)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.c,PROD),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.marts.c,PROD),id)
  - stacks:
    - dagster1.10
    - dagster1.11
    - dagster1.12
    - dagster1.13
    - dagster1.13-newest
    - dagster1.7
    - dagster1.9
    cases:
    - dagster/sql-metadata
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.totals,PROD),name)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.totals,PROD),total)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.customers,PROD),name)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD),amount)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.totals,PROD)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.customers,PROD),name)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.totals,PROD),name)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.totals,PROD)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.raw.orders,PROD),amount)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,prod.snowflake.shop.marts.totals,PROD),total)
  - stacks:
    - dagster1.13
    - dagster1.13-newest
    cases:
    - sensor/cloud
    - sensor/dependencies
    - sensor/every-step
    - sensor/no-links
    - sensor/platform-instance
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.x,QA),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,qa.bigquery.acme.marts.report,PROD),id)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,qa.bigquery.acme.marts.report,PROD)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.x,QA),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,qa.bigquery.acme.marts.report,PROD),id)
  - stacks:
    - dagster1.13
    - dagster1.13-newest
    cases:
    - sensor/env
    added:
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.x,QA),id)
    - urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,qa.bigquery.acme.marts.report,DEV),id)
    - of: urn:li:dataset:(urn:li:dataPlatform:dagster,qa.bigquery.acme.marts.report,DEV)
      edge: column
      to: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.raw.x,QA),id)
      note: urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:dagster,qa.bigquery.acme.marts.report,DEV),id)
- cause: sink-reads-nothing
  reason: Column lineage is sent only after a read of what is stored, so that none of another producer's is erased.
    Kafka carries no read, so its connection needs the extra `gms_url` for that.
  where:
  - stacks:
    - airflow3.4-ol2.20-kafka
    cases:
    - kafka/columns
    lacks: column-lineage
