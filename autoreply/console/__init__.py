"""The web console. Its routes only translate HTTP to actions and views."""
