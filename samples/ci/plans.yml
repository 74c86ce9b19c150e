# Compiles a plan for each GPU that an app ships on, and fails if one outgrows its budgets.
# Copy this to .github/workflows/. Set the repository variables OCRC_REPOSITORY (owner/name) and
# OCRC_COMMIT to the ocrc that you build with. No runner needs a GPU.
name: OCR plans

on: [push, pull_request]

permissions:
  contents: read

env:
  MODEL: pp-ocrv6-tiny # or: --det models/det.onnx --rec models/rec.onnx
  PAGE_SIZE: 1280x720

jobs:
  ocrc:
    runs-on: ubuntu-24.04
    steps:
      - id: cache
        uses: actions/cache@v4
        with:
          path: dist
          key: ocrc-${{ vars.OCRC_COMMIT }}
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/checkout@v4
        with:
          repository: ${{ vars.OCRC_REPOSITORY }}
          ref: ${{ vars.OCRC_COMMIT }}
          path: source
      - if: steps.cache.outputs.cache-hit != 'true'
        run: source/scripts/package -o "$PWD/dist" tools
      - uses: actions/upload-artifact@v4
        with:
          name: ocrc
          path: dist/*.tar.gz
          retention-days: 1

  plan:
    needs: ocrc
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        include:
          - {target: mali-g720, max-size: 20MB, max-memory: 128MiB}
          - {target: adreno-7xx, max-size: 20MB, max-memory: 128MiB}
          - {target: intel-xe, max-size: 20MB, max-memory: 256MiB}
          - {target: nvidia, max-size: 20MB, max-memory: 256MiB}
    env:
      TARGET: ${{ matrix.target }}
      MAX_SIZE: ${{ matrix.max-size }}
      MAX_MEMORY: ${{ matrix.max-memory }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: ocrc
          path: ${{ runner.temp }}
      - name: Unpack ocrc
        run: |
          tar -xzf "$RUNNER_TEMP"/ocrc-*.tar.gz -C "$RUNNER_TEMP" --strip-components=1
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: models-${{ vars.OCRC_COMMIT }}-${{ env.MODEL }}
      - name: Compile
        run: |
          read -ra model <<< "$MODEL"
          ocrc compile "${model[@]}" --target "$TARGET" -o "$TARGET.ocrplan" --report "$TARGET.json" \
            --max-size "$MAX_SIZE" --max-memory "$MAX_MEMORY" --page-size "$PAGE_SIZE"
          ocrc verify "$TARGET.ocrplan" --no-device
      - if: ${{ !cancelled() }} # the report of a failure is wanted too
        uses: actions/upload-artifact@v4
        with:
          name: plan-${{ matrix.target }}
          path: |
            ${{ matrix.target }}.ocrplan
            ${{ matrix.target }}.json
