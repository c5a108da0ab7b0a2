// Stands in for a database, whose content changes after the build.
const places = () => Array.from({ length: Number(process.env.PLACES ?? 5) }, (_, index) => ({ id: String(index + 1) }))

export const countPlaces = async () => places().length
export const listPlaces = async ({ offset, limit }) => places().slice(offset, offset + limit)
export const findPlace = async (id) => places().find((place) => place.id === id)
