from society.cli import main

main()
