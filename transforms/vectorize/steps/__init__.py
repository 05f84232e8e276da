"""The base plan, and the steps that turn it into the code of a schedule."""
