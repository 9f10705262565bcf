"""Matrix scaling, capacity and the permanent."""
