# The required checks that fail, each with its reason. One that passes must be taken out, or the test fails.
client:
  # The scenario has the client send null for an argument that the tool's own schema says is a boolean.
  # The gate refuses arguments that break the schema, so that call is never sent.
  - http-custom-headers:sep-2243-client-omit-null
