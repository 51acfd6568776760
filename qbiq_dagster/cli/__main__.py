from qbiq_dagster.cli import main

main()
