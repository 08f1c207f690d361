name: posewire
description: Check a codec of the pose wire format, and put the verdict on the job's page
inputs:
  command:
    description: The adapter's command, as in a shell. For a plugin, leave it out and put --plugin in `options`.
    default: ''
  options:
    description: Options of `posewire check`, as in a shell
    default: ''
  working-directory:
    description: Where to run it
    default: .
  program:
    description: A posewire program to use. Without one it is built, which needs Debian or Ubuntu.
    default: ''
outputs:
  verdict:
    description: The code of the verdict, such as conforms or fails
    value: ${{ steps.check.outputs.verdict }}
  reports:
    description: The folder of posewire.json, posewire.xml and posewire.html
    value: ${{ steps.check.outputs.reports }}
runs:
  using: composite
  steps:
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        POSEWIRE_COMMAND: ${{ inputs.command }}
        POSEWIRE_OPTIONS: ${{ inputs.options }}
        POSEWIRE_PROGRAM: ${{ inputs.program }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
