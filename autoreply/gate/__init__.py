"""Pure checks on what comes in and on what may go out."""
