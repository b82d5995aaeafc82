"""From a response to rows for the writer, in processes beside the event loop."""
