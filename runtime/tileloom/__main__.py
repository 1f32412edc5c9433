from tileloom.cli import main

main()
