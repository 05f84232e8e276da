"""The targets' own code. `target/` says what each must give."""
