# Another company's agent, which a second `fairlead serve` serves over A2A.
model: scripted/dispatcher
providers:
  scripted: { api: openai-chat, baseUrl: "${MODEL_URL}" }
instructions: You are a carrier's dispatcher.
serve:
  a2a:
    agents:
      default: { description: Books and cancels the pickups of shipments. }
    push: { allowedHosts: ["${CUSTOMER_HOST}"] }
