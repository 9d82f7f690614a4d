"""The links to the pages, with their QR codes, and making new ones."""

import asyncio

import segno
from aiohttp import web

from edge.errors import InputError
from edge.web.access import Tokens, links
from edge.web.guard import reply


class LinksApi:
    def __init__(self, tokens: Tokens | None) -> None:
        self._tokens = tokens

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/api/links", self._links), web.post("/api/links", self._renew)]

    async def _links(self, request: web.Request) -> web.Response:
        """By the address that the operator used, since that one is known to work."""
        found = links(f"{request.scheme}://{request.host}/", self._tokens)
        codes = await asyncio.to_thread(_codes, found) if self._tokens else {}
        return reply([{"for": who, "url": link, "qr": codes.get(who)} for who, link in found.items()])

    async def _renew(self, request: web.Request) -> web.Response:
        if not self._tokens:
            raise InputError("this box serves only itself, so its links have no tokens")
        await asyncio.to_thread(self._tokens.renew)
        return await self._links(request)


def _codes(found: dict[str, str]) -> dict[str, str]:
    return {who: segno.make_qr(link).png_data_uri(scale=6) for who, link in found.items()}
