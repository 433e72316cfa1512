"""The hiring panel: how a company would judge an application. The model proposes, and code enforces."""
