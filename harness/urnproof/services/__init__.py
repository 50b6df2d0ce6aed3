"""The servers that cases need beside the GMS. They all implement `interface.Service`."""
