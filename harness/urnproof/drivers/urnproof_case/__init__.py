"""What a case imports, so that one file serves every version of an orchestrator and names no emitter."""
