"""From structured loops to blocks of generic machine ops."""
