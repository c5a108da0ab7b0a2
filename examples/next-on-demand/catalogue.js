// Stands in for a database.
const products = Array.from({ length: 25 }, (_, index) => ({ id: String(index + 1) }))

export const countProducts = async () => products.length
export const listProducts = async ({ offset, limit }) => products.slice(offset, offset + limit)
export const findProduct = async (id) => products.find((product) => product.id === id)
