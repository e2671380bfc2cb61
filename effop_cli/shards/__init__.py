"""Where work runs: an ordered map over shards, on this machine or on Dask."""
