"""The Airflow listener. Airflow finds it by its entry point; DAGs import only `entities`."""
