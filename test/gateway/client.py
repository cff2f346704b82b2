"""Uses the gateway with the official Python client. Usage: client.py PLAN COMMAND..."""

import asyncio
import json
import os
import sys

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

plan = json.loads(sys.argv[1])
ORDER = {"order": "7"}


def http_as(token):
    return httpx2.AsyncClient(headers={"authorization": f"Bearer {token}"}, trust_env=False, timeout=30)


async def begin(client):
    tools = [tool.name for tool in (await client.list_tools()).tools]
    first = await client.call_tool("refund", ORDER)
    assert first.is_error
    report = first.meta["fairlead/call"]
    return {"version": client.protocol_version, "tools": tools, "first": report["status"]}, report["waits"][0]


async def over_http(token, mode):
    async with http_as(token) as http, http_as(plan["approver"]) as approver:
        async with Client(streamable_http_client(plan["url"] + "/mcp", http_client=http), mode=mode) as client:
            seen, wait = await begin(client)
            (await approver.post(wait["url"].replace("/console/#/inbox/", "/v1/waits/") + "/approve", json={})).raise_for_status()
            return {**seen, "second": (await client.call_tool("refund", ORDER)).structured_content}


async def over_stdio():
    server = StdioServerParameters(command=sys.argv[2], args=sys.argv[3:], env=dict(os.environ))
    async with Client(stdio_client(server)) as client:
        seen, _ = await begin(client)
        return {**seen, "second": (await client.call_tool("echo", {"text": "hello"})).content[0].text}


async def main():
    newer, older = plan["tokens"]
    print(json.dumps(await asyncio.gather(over_http(newer, "auto"), over_http(older, "legacy"), over_stdio())))


asyncio.run(main())
