"""DataHub emitters that need only the standard library and the orchestrator they run in."""
