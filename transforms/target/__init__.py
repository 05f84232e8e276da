"""What a target is: all that shared code may ask of one. No target's own code is here."""
