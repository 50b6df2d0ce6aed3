format: 1
divergences:
- cause: non-ascii-escaping
  reason: DataHub's client escapes a non-ASCII entityUrn twice in a single Rest.li write, and the server stores
    it so. References to the entity keep the real name, so the catalog is split.
  where:
  - stacks:
    - airflow2.11-ol2.11
    - airflow2.9-ol1.7
    - airflow3.1-ol2.11
    - airflow3.4-ol2.20
    cases:
    - airflow/non-ascii-names
    violations:
    - urn: urn:li:dataFlow:(airflow,caf\u00e9,prod)
      problem: 'damaged: non-ASCII characters in the URN are escaped twice'
    - urn: urn:li:dataJob:(urn:li:dataFlow:(airflow,caf\u00e9,prod),\u96c6\u8a08)
      problem: 'damaged: non-ASCII characters in the URN are escaped twice'
    - urn: urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.gr\u00f6\u00dfen,PROD)
      problem: 'damaged: non-ASCII characters in the URN are escaped twice'
