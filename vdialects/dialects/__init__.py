"""What the IR is: types, ops, their syntax and their verifiers."""
