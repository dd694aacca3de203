from samework.cli import main

main()
