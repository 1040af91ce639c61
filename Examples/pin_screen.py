"""An app's own PIN screen, with pinctl behind it. Running it makes the wallet myapp."""

import getpass
import json
import subprocess
import sys
from typing import Any


def pinctl(command: str, *lines: str) -> dict[str, Any]:
    """Secrets go in on standard input, a line each, and one object comes out."""
    run = subprocess.run(
        ["pinctl", *command.split(), "--wallet", "myapp", "--json", "--no-input"],
        input="".join(line + "\n" for line in lines),
        capture_output=True,
        text=True,
    )
    answer: dict[str, Any] = json.loads(run.stdout)
    # A first set-pin prints its object just before it saves.
    if answer["result"] == "ok" and run.returncode != 0:
        sys.exit(run.stderr)
    return answer


def choose_pin() -> str:
    while True:
        pin = getpass.getpass("New PIN: ")
        answer = pinctl("set-pin --check", pin)
        if answer["result"] != "ok":
            print("Too easy." if answer["reason"] == "weak-pin" else answer["message"])
        elif getpass.getpass("Again: ") == pin:
            return pin


while True:
    status = pinctl("status")
    if status["state"] == "not-set-up":
        answer = pinctl("set-pin", choose_pin())
        print("Write this down:", answer.get("seed_phrase") or sys.exit(answer["message"]))
    elif status["state"] == "blocked":
        phrase = getpass.getpass("Blocked. Seed phrase: ")
        answer = pinctl("reset-via-seed --check", phrase)
        if answer["result"] == "ok":
            answer = pinctl("reset-via-seed", phrase, choose_pin())
        print(answer["message"])
    elif status["state"] == "waiting":
        input(f"Wait {status['retry_after']} s, and press Enter. ")
    elif status["state"] == "ready":
        answer = pinctl("verify", getpass.getpass(f"PIN ({status['attempts_remaining']} left): "))
        if answer["result"] == "ok":
            break
        print("Wrong." if answer["reason"] == "wrong-pin" else answer["message"])
    else:
        sys.exit(status["message"])
print("Unlocked.")
