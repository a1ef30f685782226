# Copy this file to .github/workflows/. It checks the budgets in energy.yaml, and compares a pull request with its base.
# Both must have energy.yaml, so commit that to the main branch first.
name: energy
on: [pull_request]

permissions:
  contents: read

jobs:
  energy:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      MOTEWATT_CACHE: ${{ github.workspace }}/.motewatt-cache
    steps:
      - uses: actions/checkout@v5
        with:
          path: new
      - uses: actions/checkout@v5
        with:
          path: base
          ref: ${{ github.event.pull_request.base.sha }}
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # That file pins motewatt: one line, `motewatt @ git+URL@COMMIT`.
      - run: pip install -r new/energy-requirements.txt
      - name: Cache Renode, clang, builds and traces
        uses: actions/cache@v4
        with:
          path: .motewatt-cache
          key: motewatt-${{ runner.os }}-${{ hashFiles('new/energy-requirements.txt') }}
      - name: Check the budgets
        run: motewatt run new/energy.yaml --out results/new
      # These two steps also run after a broken budget, to show what grew.
      - name: Measure the base, whose own budgets do not matter here
        if: ${{ !cancelled() }}
        run: motewatt run base/energy.yaml --out results/base || test $? -eq 1
      - name: Compare
        if: ${{ !cancelled() }}
        run: motewatt compare results/base results/new --tolerance 2 --out results/compare
      - name: Summarise
        if: always()
        run: cat results/new/summary.md results/compare/summary.md >> "$GITHUB_STEP_SUMMARY" || true
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: energy
          path: |
            results/new/report.html
            results/*/junit.xml
