"""`tree`: the broader tag under which each tag belongs."""
