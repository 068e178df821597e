"""The name under which the first release kept its export."""
