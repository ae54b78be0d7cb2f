from plangate.cli import run

run()
