export const GET = () => Response.json({ items: [] })
