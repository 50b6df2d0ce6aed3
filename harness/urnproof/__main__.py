from urnproof.cli import main

main(prog_name="urnproof")
