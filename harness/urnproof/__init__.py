"""Golden-file compatibility harness for DataHub's orchestrator plugins."""
