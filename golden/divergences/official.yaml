format: 1
divergences: []
