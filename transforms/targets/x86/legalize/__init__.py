"""What x86 has, and how it does without the rest."""
