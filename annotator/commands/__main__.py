from annotator.commands import main

main(prog_name="scenemark")
