"""All SQL. Each module holds the queries of one kind of record, as functions of an open transaction."""
