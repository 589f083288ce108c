Price:
  required: [amount]
  properties:
    amount: {type: number, minimum: 0.5}
    currency: {type: string}
StoredPrice:
  allOf:
    - $ref: "#/Price"
    - properties:
        id: {type: string}
