"""A stand-in for DataHub's metadata service (GMS): wire formats, store and HTTP."""
