"""Makes every vector fit the registers of a target: by padding, splitting and expanding."""
