/** A pytest project with a real sleep, a costly fixture and an order-dependent pair. Each of the first two wastes `seconds`. */
export function sampleSuite(seconds: number) {
  return {
    '.gitignore': '__pycache__\n',
    'pytest.ini': '[pytest]\naddopts = -q\n',
    'tests/conftest.py': `import time

import pytest


@pytest.fixture
def prices():
    time.sleep(${seconds / 4})
    return {"tea": 3, "cake": 5}
`,
    'tests/test_prices.py': `import pytest


@pytest.mark.parametrize("amount", range(5))
def test_total(prices, amount):
    assert prices["tea"] * amount == 3 * amount
`,
    'tests/test_poll.py': `import time


def test_poll():
    jobs = ["done"]
    time.sleep(${seconds})
    assert jobs.pop() == "done"
`,
    'tests/test_accounts.py': `ACCOUNTS = []


def test_open():
    ACCOUNTS.append("ada")


def test_find():
    assert "ada" in ACCOUNTS
`,
  };
}
