"""The long frame and its queries. The planner imports these, so they load libraries only on use."""
