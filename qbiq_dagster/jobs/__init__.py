"""What users ask for, as plain functions over the engine. The API, the command line and Dagster all call these."""
