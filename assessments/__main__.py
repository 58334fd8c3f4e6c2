from assessments.cli import main

main(prog_name="simgrade")
